// Which skills the host's own settings allow.
#include <map>

#include "client/hook/host_settings.hpp"
#include "client/hosts/claude-code/host.hpp"

namespace reprise::hosts::claude_code {

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files) {
  // It runs no hook in a folder that the user has refused to trust.
  const fs::path home = locate(profile.folder, variables);
  SkillPolicy found;
  std::map<std::string, std::string> overrides;
  const fs::path project = nearest_with(files, directory, ".git") / ".claude";
  for (const fs::path& file :
       {home / "settings.json", project / "settings.json", project / "settings.local.json"}) {
    const json::value settings = read_host_settings(files, file);
    if (const json::object* named = member(settings, "skillOverrides").if_object()) {
      for (const auto& each : *named) overrides[each.key()] = text_of(each.value());
    }
    for (const json::value& each : elements_of(member(settings, "permissions", "deny"))) {
      const std::string_view rule = text_of(each);
      if (rule == "Skill") found.disabled.emplace_back("*");
      if (rule.starts_with("Skill("))
        found.disabled.emplace_back(rule.substr(6, rule.find_first_of(" )") - 6));
    }
  }
  for (const auto& [name, state] : overrides) {
    if (state == "off" || state == "user-invocable-only") found.disabled.push_back(name);
  }
  return found;
}

}  // namespace reprise::hosts::claude_code
