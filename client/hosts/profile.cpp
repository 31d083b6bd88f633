#include "client/hosts/profile.hpp"

#include <algorithm>

namespace reprise {

const Tool* HostProfile::find_tool(std::string_view tool) const {
  const auto found = std::ranges::find(tools, tool, &Tool::name);
  return found != tools.end() ? &*found : nullptr;
}

const HostProfile& profile_of(std::string_view host) {
  static constexpr HostProfile generic{};
  for (const HostProfile* profile : all_profiles()) {
    if (profile->name == host) return *profile;
  }
  return generic;
}

std::vector<std::string> known_hosts() {
  std::vector<std::string> names;
  for (const HostProfile* profile : all_profiles()) names.emplace_back(profile->name);
  return names;
}

}  // namespace reprise
