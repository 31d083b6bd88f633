#include "daemon/session/memory.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace reprise {

void Memory::load(SkillCopy copy, HostCopy host_copy) {
  if (const RememberedSkill* earlier = find_by_path(copy.path))
    host_copy = std::max(host_copy, earlier->host_copy);
  std::erase_if(skills, [&](const RememberedSkill& skill) { return skill.copy.path == copy.path; });
  skills.push_back({.copy = std::move(copy), .host_copy = host_copy});
}

void Memory::host_restarted() {
  for (RememberedSkill& skill : skills) {
    if (skill.host_copy == HostCopy::in_memory) skill.host_copy = HostCopy::none;
  }
}

void Memory::clear_context() {
  for (RememberedSkill& skill : skills) {
    if (skill.state != SkillState::unloaded) skill.state = SkillState::due;
    skill.from_host = 0;
  }
  listed.clear();
  bootstrap_settled = false;
  pins.clear();
  pin_problems.clear();
  suggested.clear();
  task_due = true;
  spent = 0;
}

RememberedSkill* Memory::find_by_path(std::string_view real_path) {
  for (RememberedSkill& skill : skills) {
    if (skill.copy.path == real_path) return &skill;
  }
  return nullptr;
}

RememberedSkill* Memory::find_by_name(std::string_view name) {
  for (RememberedSkill& skill : std::views::reverse(skills)) {
    if (skill.copy.name == name) return &skill;
  }
  return nullptr;
}

}  // namespace reprise
