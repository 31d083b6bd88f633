#include "daemon/rpc/line.hpp"

#include <algorithm>
#include <exception>

#include "proto/claim_methods.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/session_queries.hpp"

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

bool Line::Place::waits_for(const Place& earlier) const {
  if (!session_.empty())
    return earlier.session_ == session_ || (!source_.empty() && earlier.session_ == source_);
  // A question about all sessions is answered with the facts that were spooled before it.
  if (earlier.origin_ != Origin::spool) return false;
  if (method_ == FindClaimant::method) return earlier.method_ == ClaimCall::method;
  return method_ == ListSessions::method || method_ == GetDaemonInfo::method;
}

bool Line::Place::is_behind_another() const {
  return std::any_of(line_.waiting_.begin(), line_.waiting_.lower_bound(number_),
                     [&](const auto& other) { return waits_for(*other.second); });
}

void Line::Place::hurry_others() const {
  if (!call_.due || session_.empty()) return;
  for (const auto& [number, other] : line_.waiting_) {
    if (number < number_ && waits_for(*other) && !other->call_.due) other->call_.due = call_.due;
  }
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
  const auto name_of_session = [&](const json::value& id) {
    return id.is_string()
               ? std::string(text_of(id)).append(" ").append(text_of(member(session, "host")))
               : "";
  };
  place.method_ = method;
  place.session_ = name_of_session(member(session, "id"));
  place.source_ = name_of_session(member(params, "source"));
  CallInProgress& call = place.call_;
  call.owner = place.session_.empty() ? text_of(member(params, "directory")) : place.session_;
  // A hook waits for two seconds, and may have made other calls.
  if (!call.due && place.origin_ == Place::Origin::client && method.starts_with("session."))
    call.due = call.arrived + std::chrono::milliseconds(1100);

  jobs_.begin(call);
  place.hurry_others();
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
