#include "daemon/session/work.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace reprise {

void Work::add_skill(LoadedSkill skill) {
  constexpr std::size_t most_replaced = 16;
  if (const LoadedSkill* earlier = find_by_path(skill.copy.path)) {
    skill.host_copy = std::max(skill.host_copy, earlier->host_copy);
    if (earlier->copy.body == skill.copy.body) {
      skill.first_given = earlier->first_given;
    } else {
      if (replaced.size() == most_replaced) replaced.erase(replaced.begin());
      replaced.push_back(*earlier);
    }
  }
  std::erase_if(skills, [&](const LoadedSkill& each) { return each.copy.path == skill.copy.path; });
  // To read one of a skill's files is to use the skill.
  for (LoadedSkill& each : skills) {
    if (!each.copy.folder.empty() && skill.copy.path.starts_with(each.copy.folder + '/'))
      each.idle_epochs = std::min(each.idle_epochs, skill.idle_epochs);
  }
  skills.push_back(std::move(skill));
}

void Work::host_restarted() {
  task.host_restarted();
  for (LoadedSkill& skill : skills) {
    if (skill.host_copy == HostCopy::in_memory) skill.host_copy = HostCopy::none;
  }
}

const LoadedSkill* Work::find_by_path(std::string_view real_path) const {
  for (const LoadedSkill& skill : skills) {
    if (skill.copy.path == real_path) return &skill;
  }
  return nullptr;
}

const LoadedSkill* Work::find_by_name(std::string_view name) const {
  for (const LoadedSkill& skill : std::views::reverse(skills)) {
    if (skill.copy.name == name) return &skill;
  }
  return nullptr;
}

const LoadedSkill* Work::find_for(const Injection& injection) const {
  return injection.path ? find_by_path(*injection.path) : find_by_name(injection.name.value_or(""));
}

}  // namespace reprise
