#include "daemon/rpc/line.hpp"

#include <algorithm>
#include <exception>

namespace reprise {

Line::Place::~Place() {
  if (line_.waiting_.erase(number_) > 0 && !line_.waiting_.empty()) line_.wake_();
}

bool Line::Place::attempt(const std::function<void()>& calls) {
  line_.current_ = this;
  try {
    calls();
    return true;
  } catch (const NotYet&) {
    line_.waiting_.emplace(number_, this);
    line_.wake_();
    return false;
  }
}

bool Line::Place::is_behind_another() const {
  return std::any_of(
      line_.waiting_.begin(), line_.waiting_.lower_bound(number_), [&](const auto& other) {
        return session_.empty() ? needs_all_facts_ && other.second->origin_ == Origin::spool
                                : other.second->session_ == session_;
      });
}

void Line::begin_turn() {
  turn_began_ = std::chrono::steady_clock::now();
  turn_has_calls_ = false;
}

bool Line::turn_is_over() const {
  constexpr std::chrono::milliseconds longest_turn{4};
  return turn_has_calls_ && std::chrono::steady_clock::now() > turn_began_ + longest_turn;
}

json::value Line::run(std::string_view method, const json::value& params,
                      const std::function<json::value()>& handler) {
  Place& place = *current_;
  const json::value& session = member(params, "session");
  place.session_ = text_of(member(session, "id"));
  if (!place.session_.empty()) place.session_.append(" ").append(text_of(member(session, "host")));
  place.needs_all_facts_ = !method.starts_with("skills.");
  CallInProgress& call = place.call_;
  call.owner = place.session_.empty() ? text_of(member(params, "directory")) : place.session_;
  call.is_urgent = place.origin_ == Place::Origin::client && method.starts_with("session.");

  errands_.begin(call);
  if (turn_is_over() || place.is_behind_another()) throw NotYet();  // NOLINT(*-exception-baseclass)
  turn_has_calls_ = true;
  // The next call of a batch starts afresh.
  try {
    json::value result = handler();
    call = {};
    return result;
  } catch (const std::exception&) {
    call = {};
    throw;
  }
}

}  // namespace reprise
