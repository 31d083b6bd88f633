#include "daemon/replay/holds.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "daemon/store/facts.hpp"
#include "daemon/store/pins.hpp"

namespace reprise {

HoldCall::Result Holds::hold(Fact& fact, const HoldCall::Params& params) {
  constexpr std::size_t most_sessions = 256;
  const Session& session = fact.session;
  HoldCall::Result result;
  if (params.block) {
    result.holding = params.pins;
  } else if (fact.deliver) {  // Otherwise the hook has let the call go long since.
    if (unseen_.size() >= most_sessions) unseen_.clear();
    Unseen& unseen = unseen_[session.row];
    if (!params.digest || unseen.calls.contains(*params.digest)) unseen = {};
    for (const std::int64_t pin : params.pins) {
      const std::string key = fmt::format("{} {}", session.epoch, pin);
      if (store::claim_key(db_, session, HoldCall::method, key) || unseen.pins.contains(pin))
        result.holding.push_back(pin);
    }
    unseen.pins.insert(result.holding.begin(), result.holding.end());
    if (params.digest && !result.holding.empty()) unseen.calls.insert(*params.digest);
  }
  for (const std::int64_t pin : result.holding) store::count_hold(db_, pin);
  return result;
}

void Holds::follow(const Session& session, const ReportEvents::Params& params) {
  const auto is_sign = [](const Event& each) {
    return !each.from_hook && each.as<event::ToolResult>() != nullptr;
  };
  if (unseen_.contains(session.row) &&
      (params.take >= Take::owed || std::ranges::any_of(params.events, is_sign)))
    unseen_.erase(session.row);
}

}  // namespace reprise
