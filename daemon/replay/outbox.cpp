#include "daemon/replay/outbox.hpp"

#include <algorithm>
#include <utility>

#include "config/host_profile.hpp"
#include "daemon/session/announcement.hpp"
#include "daemon/store/announcements.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/injections.hpp"

namespace reprise {
namespace {

std::optional<std::string> announcement(Database& db, const Fact& fact) {
  const Session& session = fact.session;
  if (!fact.announces || !store::take_announcement(db, session, fact.call.value_or("")))
    return std::nullopt;
  const GetHistory::Result history = store::history(db, session, 1);
  if (!history.compactions.empty())
    return announcement_of(history.compactions.back(), host_title(session.host));
  if (!history.continued) return std::nullopt;
  return announcement_of(*history.continued, host_title(history.continued->host));
}

}  // namespace

Replay empty_replay(const Session& session, bool repeat) {
  return {.epoch = session.epoch, .repeat = repeat, .model = session.model, .agent = session.agent};
}

Replay as_preview(Outcome outcome) {
  Replay replay = empty_replay(outcome.state.session, false);
  for (TrackedInjection& each : outcome.state.context.injections)
    replay.injections.push_back(std::move(each.injection));
  replay.omitted = std::move(outcome.omitted);
  return replay;
}

Replay hand_over(Database& db, const Fact& fact, std::vector<Omission> omitted) {
  Replay replay = empty_replay(fact.session, fact.repeat);
  replay.injections = store::injections_in(db, fact.session, InjectionState::owed);
  replay.omitted = std::move(omitted);
  replay.announcement = announcement(db, fact);
  if (replay.injections.empty()) return replay;
  if (replay.omitted.empty() && store::opening_is_owed(db, fact.session))
    replay.omitted = store::current_omissions(db, fact.session);

  if (fact.part || fact.next_part) {
    const auto part_of = [](const Injection& injection) { return injection.part.value_or(1); };
    const std::int64_t wanted = fact.part.value_or(part_of(replay.injections.front()));
    std::erase_if(replay.injections,
                  [&](const Injection& each) { return part_of(each) != wanted; });
  }
  std::ranges::stable_sort(replay.injections, {}, &Injection::kind);
  for (Injection& injection : replay.injections) {
    if (fact.key && fact.deliver) injection.anchor = fact.key;
    store::mark_taken(db, injection, InjectionState::issued, fact.call);
  }
  return replay;
}

}  // namespace reprise
