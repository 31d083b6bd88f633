// What the host's own settings say of skills, MCP servers and other people's hooks.
#include <algorithm>

#include "client/hosts/copilot/host.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise::hosts::copilot {
namespace {

bool has_other_prompt_hook(const json::value& settings) {
  const auto is_other = [](const json::value& handler) {
    return text_of(member(handler, "bash")).find("reprise-hook") == std::string_view::npos;
  };
  return std::ranges::any_of(elements_of(member(settings, "hooks", prompt_event)), is_other) ||
         !elements_of(member(settings, "hooks", "UserPromptTransformed")).empty();
}

std::vector<fs::path> files_with_hooks(const fs::path& home, const fs::path& project,
                                       const Files& files) {
  std::vector<fs::path> found = files.list(home / "hooks", ".json");
  for (fs::path& file : files.list(project / ".github/hooks", ".json"))
    found.push_back(std::move(file));
  found.push_back(home / "config.json");
  for (const fs::path& folder : {home, project / ".github/copilot", project / ".claude"}) {
    for (const char* name : {"settings.json", "settings.local.json"})
      found.push_back(folder / name);
  }
  for (const fs::path& marketplace : files.list(home / "installed-plugins", "")) {
    for (const fs::path& plugin : files.list(marketplace, "")) {
      for (const char* name :
           {"hooks.json", "hooks/hooks.json", "com.github.copilot/hooks/hooks.json"})
        found.push_back(plugin / name);
    }
  }
  return found;
}

}  // namespace

SkillPolicy policy(const Environment& variables, const Files& files) {
  const fs::path home = locate(profile.folder, variables);
  const json::value settings = read_host_settings(files, home / "settings.json");
  SkillPolicy found{.recall_tool = ""};
  for (const json::value& name : elements_of(member(settings, "disabledSkills")))
    found.disabled.emplace_back(text_of(name));
  const std::optional<std::string> server =
      own_mcp_server(member(read_host_settings(files, home / "mcp-config.json"), "mcpServers"));
  const auto disabled = elements_of(member(settings, "disabledMcpServers"));
  if (server && std::ranges::find(disabled, *server, text_of) == disabled.end())
    found.recall_tool = *server + "-recall";
  return found;
}

std::optional<fs::path> other_prompt_hook(const fs::path& directory, const Environment& variables,
                                          const Files& files) {
  for (const fs::path& file : files_with_hooks(locate(profile.folder, variables),
                                               nearest_with(files, directory, ".git"), files)) {
    if (has_other_prompt_hook(read_host_settings(files, file))) return file;
  }
  return std::nullopt;
}

}  // namespace reprise::hosts::copilot
