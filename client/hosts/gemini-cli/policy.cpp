// Which skills the host's own settings allow.
#include "client/hook/host_settings.hpp"
#include "client/hosts/gemini-cli/host.hpp"

namespace reprise::hosts::gemini_cli {

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files) {
  const fs::path home = locate(profile.folder, variables);
  SkillPolicy found;
  const fs::path moved = locate("$GEMINI_CLI_TRUSTED_FOLDERS_PATH", variables);
  const json::value rules =
      read_host_settings(files, moved.empty() ? home / "trustedFolders.json" : moved);
  for (const fs::path& folder : upwards(directory)) {
    const std::string_view rule = text_of(member(rules, folder.native()));
    if (rule.empty()) continue;
    found.trusted = rule != "DO_NOT_TRUST";
    break;
  }
  const json::value users = read_host_settings(files, home / "settings.json");
  if (variables("GEMINI_CLI_TRUST_WORKSPACE") == "true" ||
      member(users, "security", "folderTrust", "enabled") == false) {
    found.trusted = true;
  }
  const json::value projects = found.trusted
                                   ? read_host_settings(files, directory / ".gemini/settings.json")
                                   : json::value();
  for (const json::value* settings : {&users, &projects}) {
    if (member(*settings, "skills", "enabled") == false) found.disabled.emplace_back("*");
    for (const json::value& name : elements_of(member(*settings, "skills", "disabled"))) {
      found.disabled.emplace_back(text_of(name));
    }
  }
  return found;
}

}  // namespace reprise::hosts::gemini_cli
