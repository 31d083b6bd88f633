#include "daemon/session/checkpoint.hpp"

#include <algorithm>
#include <utility>

namespace reprise {

Checkpoint checkpoint_of(const SessionState& state) {
  const Context& context = state.context;
  Checkpoint checkpoint{.compaction_key = state.session.compaction_key,
                        .listed = {context.listed},
                        .bootstrap_settled = context.bootstrap_settled,
                        .pins = context.pins,
                        .pin_problems = context.pin_problems,
                        .suggested = context.suggested,
                        .spent = context.spent};
  for (const LoadedSkill& skill : state.work.skills) {
    if (skill.unloaded) continue;
    const SkillInContext held = context.skill(skill.copy.path);
    checkpoint.skills.push_back(
        {skill.copy.path, held.state, skill.host_copy, static_cast<std::int64_t>(held.from_host)});
  }
  return checkpoint;
}

SessionState undo(SessionState state, const Checkpoint& checkpoint,
                  std::vector<TrackedInjection> earlier) {
  state.session.compaction_key = checkpoint.compaction_key;
  Context& context = state.context;
  context.listed.clear();
  for (const std::string& names : checkpoint.listed)
    context.listed.append(names).append(names.empty() || names.ends_with('\n') ? "" : "\n");
  context.bootstrap_settled = checkpoint.bootstrap_settled;
  context.pins = checkpoint.pins;
  context.pin_problems = checkpoint.pin_problems;
  context.suggested = checkpoint.suggested;
  context.spent = checkpoint.spent;
  for (LoadedSkill& skill : state.work.skills) {
    const auto then =
        std::ranges::find(checkpoint.skills, skill.copy.path, &Checkpoint::Skill::path);
    if (then == checkpoint.skills.end() || skill.unloaded) continue;
    skill.host_copy = then->host_copy;
    context.skills[then->path] = {then->state, static_cast<std::size_t>(then->from_host)};
  }

  for (TrackedInjection& each : context.injections) {
    if (each.opening) each.state = InjectionState::dropped;
  }
  for (TrackedInjection& each : earlier) {
    each.epoch = state.session.epoch;
    each.opening = false;
  }
  context.injections.insert(context.injections.begin(), earlier.begin(), earlier.end());
  return state;
}

}  // namespace reprise
