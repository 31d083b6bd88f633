// Which skills the host's own settings allow.
#include <map>
#include <ranges>

#include "base/os/system.hpp"
#include "base/text/lines.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise::hosts::claude_code {

fs::path managed_folder() {
  return is_macos ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
}

std::vector<fs::path> settings_files(const fs::path& directory, const Environment& variables,
                                     const Files& files) {
  std::vector<fs::path> all{locate(profile.folder, variables) / "settings.json"};
  const fs::path root = nearest_with(files, directory, ".git");
  const std::vector<fs::path> folders = upwards(directory);
  for (const fs::path& folder : std::views::reverse(folders)) {
    if (!folder.native().starts_with(root.native())) continue;
    all.push_back(folder / ".claude/settings.json");
    all.push_back(folder / ".claude/settings.local.json");
  }
  const fs::path managed = managed_folder();
  all.push_back(managed / "managed-settings.json");
  for (const fs::path& file : files.list(managed / "managed-settings.d", ".json"))
    all.push_back(file);
  return all;
}

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files) {
  // It runs no hook in a folder that the user has refused to trust.
  SkillPolicy found;
  // It keeps this much of its window free, for the answer and the summary.
  constexpr std::int64_t reserve = 33'000;
  const auto window = parse_count(variables("CLAUDE_CODE_AUTO_COMPACT_WINDOW").value_or(""));
  found.compacts_at = window > reserve ? window.value_or(0) - reserve : 0;
  std::map<std::string, std::string> overrides;
  for (const fs::path& file : settings_files(directory, variables, files)) {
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
