#include "daemon/session/memory.hpp"

#include <ranges>
#include <utility>

namespace reprise {

void Memory::load(SkillCopy copy) {
  std::erase_if(skills, [&](const RememberedSkill& skill) { return skill.copy.path == copy.path; });
  skills.push_back({.copy = std::move(copy)});
}

void Memory::clear_context() {
  for (RememberedSkill& skill : skills) {
    if (skill.state != SkillState::unloaded) skill.state = SkillState::due;
  }
  listed.clear();
  bootstrap_settled = false;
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
