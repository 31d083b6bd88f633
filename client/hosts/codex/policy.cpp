// Which skills the host's own settings allow.
#include "client/hosts/codex/host.hpp"
#include "client/setup/host_settings.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files) {
  const fs::path home = locate(profile.folder, variables);
  SkillPolicy found;
  const json::value settings = read_host_settings(files, home / "config.toml");
  for (const json::value& skill : elements_of(member(settings, "skills", "config"))) {
    if (member(skill, "enabled") != false) continue;
    const fs::path path = text_of(member(skill, "path"));
    const fs::path file = path.has_extension() ? path : path / "SKILL.md";
    found.disabled.push_back(path.empty() ? std::string(text_of(member(skill, "name")))
                                          : files.real_path(home / file).string());
  }
  for (const fs::path& folder : {nearest_with(files, directory, ".git"), directory}) {
    const std::string_view level =
        text_of(member(settings, "projects", folder.native(), "trust_level"));
    if (!level.empty()) found.trusted = level != "untrusted";
  }
  const std::optional<std::string> server = own_mcp_server(member(settings, "mcp_servers"));
  found.recall_tool = server ? "mcp__" + *server + "__recall" : "";
  found.compacts_at = count_of(member(settings, "model_auto_compact_token_limit"));
  return found;
}

}  // namespace reprise::hosts::codex
