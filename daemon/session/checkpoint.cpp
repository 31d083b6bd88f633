#include "daemon/session/checkpoint.hpp"

namespace reprise {

Checkpoint checkpoint_of(const Session& session, const Memory& memory) {
  Checkpoint checkpoint{.compaction_key = session.compaction_key,
                        .listed = {memory.listed.begin(), memory.listed.end()},
                        .bootstrap_settled = memory.bootstrap_settled,
                        .pins = memory.pins,
                        .pin_problems = memory.pin_problems,
                        .suggested = memory.suggested,
                        .spent = memory.spent};
  for (const auto& [copy, state, host_copy, from_host] : memory.skills) {
    if (state == SkillState::unloaded) continue;
    checkpoint.skills.push_back(
        {copy.path, state, host_copy, static_cast<std::int64_t>(from_host)});
  }
  return checkpoint;
}

void go_back_to(const Checkpoint& checkpoint, Session& session, Memory& memory) {
  session.compaction_key = checkpoint.compaction_key;
  memory.listed = {checkpoint.listed.begin(), checkpoint.listed.end()};
  memory.bootstrap_settled = checkpoint.bootstrap_settled;
  memory.pins = checkpoint.pins;
  memory.pin_problems = checkpoint.pin_problems;
  memory.suggested = checkpoint.suggested;
  memory.spent = checkpoint.spent;
  for (const Checkpoint::Skill& earlier : checkpoint.skills) {
    RememberedSkill* skill = memory.find_by_path(earlier.path);
    if (skill == nullptr || skill->state == SkillState::unloaded) continue;
    skill->state = earlier.state;
    skill->host_copy = earlier.host_copy;
    skill->from_host = static_cast<std::size_t>(earlier.from_host);
  }
}

}  // namespace reprise
