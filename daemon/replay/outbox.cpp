#include "daemon/replay/outbox.hpp"

#include <algorithm>
#include <utility>

#include "daemon/store/compactions.hpp"
#include "daemon/store/injections.hpp"

namespace reprise {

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
