#include "config/host_profile.hpp"

#include <algorithm>

#include "base/text/lists.hpp"

namespace reprise {

const Tool* HostProfile::find_tool(std::string_view tool) const {
  const auto found = std::ranges::find(tools, tool, &Tool::name);
  return found != tools.end() ? &*found : nullptr;
}

bool HostProfile::may_show_files(std::string_view tool) const {
  const Tool* known = find_tool(tool);
  return known == nullptr || known->role == ToolRole::shell || known->role == ToolRole::reader ||
         known->role == ToolRole::special;
}

const HostProfile& profile_of(std::string_view host) {
  static constexpr HostProfile generic{};
  for (const HostProfile* profile : all_profiles()) {
    if (profile->name == host) return *profile;
  }
  return generic;
}

std::string host_title(const std::string& host) {
  const std::string_view title = profile_of(host).title;
  return title.empty() ? host : std::string(title);
}

HostSetup setup_from(const Environment& variables) {
  std::vector<std::string> found;
  const Environment noting = [&](const char* name) -> std::optional<std::string> {
    const std::optional<std::string> value = variables(name);
    if (value) add_once(found, name + ("=" + *value));
    return value;
  };
  locate("~", noting);
  for (const HostProfile* profile : all_profiles()) {
    locate(profile->folder, noting);
    for (const SkillFolder& folder : profile->skill_folders) {
      if (folder.place.starts_with('$')) locate(folder.place, noting);
    }
  }
  return {.variables = std::move(found)};
}

std::vector<std::string> known_hosts() {
  std::vector<std::string> names;
  for (const HostProfile* profile : all_profiles()) names.emplace_back(profile->name);
  return names;
}

}  // namespace reprise
