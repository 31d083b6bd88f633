// Which skills the host's own settings allow.
#include <algorithm>
#include <utility>

#include "base/os/system.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "client/setup/command.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

fs::path system_folder() {
  return is_macos ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
}

/// Globs for the names that a rule's regular expression over `{"name":"NAME"}` matches. Of its
/// syntax, alternatives and `.*` are understood.
void add_denied(std::string_view pattern, std::vector<std::string>& denied) {
  constexpr std::string_view key = "name\":";
  const std::size_t at = pattern.find(key);
  if (at != std::string_view::npos) pattern.remove_prefix(at + key.size());
  const std::size_t open = pattern.find('"');
  const std::size_t close = pattern.find('"', open + 1);
  const std::string_view start = open == std::string_view::npos ? "*" : "";
  const std::string_view end = close == std::string_view::npos ? "*" : "";
  std::string glob(start);
  for (const char letter : std::string(pattern.substr(open + 1, close - open - 1)) + '|') {
    if (letter == '|') {
      denied.push_back(std::exchange(glob, start).append(end));
    } else if (std::string_view("()\\.^$").find(letter) == std::string_view::npos) {
      glob += letter;
    }
  }
}

void read_rules(const fs::path& folder, const Files& files, std::vector<std::string>& denied) {
  for (const fs::path& file : files.list(folder, ".toml")) {
    const json::value rules = read_host_settings(files, file);
    for (const json::value& rule : elements_of(member(rules, "rule"))) {
      const json::value& tool = member(rule, "toolName");
      const bool is_about_skills =
          tool == "activate_skill" ||
          std::ranges::count(elements_of(tool), "activate_skill", text_of) > 0;
      if (is_about_skills && member(rule, "decision") == "deny" && member(rule, "modes").is_null())
        add_denied(text_of(member(rule, "argsPattern")), denied);
    }
  }
}

}  // namespace

fs::path system_settings(const Environment& variables) {
  const fs::path moved = locate("$GEMINI_CLI_SYSTEM_SETTINGS_PATH", variables);
  return moved.empty() ? system_folder() / "settings.json" : moved;
}

UserHooks user_hooks_in(const fs::path& directory, const Environment& variables,
                        const Files& files) {
  bool has_own = false;
  UserHooks found = UserHooks::none;
  // In the order that the host runs them.
  for (const fs::path& file :
       {directory / ".gemini/settings.json", locate(profile.folder, variables) / "settings.json"}) {
    const json::value settings = read_host_settings(files, file);
    for (const json::value& group : elements_of(member(settings, "hooks", "BeforeModel"))) {
      for (const json::value& handler : elements_of(member(group, "hooks"))) {
        const bool is_own = is_hook_command(text_of(member(handler, "command")));
        if (!is_own) found = has_own ? UserHooks::after_reprise : UserHooks::before_reprise;
        has_own = has_own || is_own;
      }
    }
  }
  return found;
}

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
  const json::value systems = read_host_settings(files, system_settings(variables));
  constexpr std::int64_t window = 1'048'576;  // Of all its models. No event has it.
  found.compacts_at = window / 2;
  found.recall_tool = "";
  read_rules(home / "policies", files, found.disabled);
  read_rules(system_folder() / "policies", files, found.disabled);
  for (const json::value* settings : {&users, &projects, &systems}) {
    if (member(*settings, "skills", "enabled") == false) found.disabled.emplace_back("*");
    for (const json::value& name : elements_of(member(*settings, "skills", "disabled"))) {
      found.disabled.emplace_back(text_of(name));
    }
    if (const auto server = own_mcp_server(member(*settings, "mcpServers"));
        server && found.trusted)
      found.recall_tool = "mcp_" + *server + "_recall";
    if (const double* share = member(*settings, "model", "compressionThreshold").if_double())
      found.compacts_at = static_cast<std::int64_t>(std::clamp(*share, 0.0, 1.0) * window);
  }
  return found;
}

}  // namespace reprise::hosts::gemini_cli
