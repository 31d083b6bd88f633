#include <fmt/core.h>

#include "client/connect/connector.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/connect/mcp_entry.hpp"
#include "client/hook/host_settings.hpp"
#include "client/hosts/claude-code/host.hpp"

namespace reprise::hosts::claude_code {
namespace {

constexpr int timeout_s = 10;

fs::path settings_file() {
  return locate(profile.folder) / "settings.json";
}

json::object hook_groups() {
  json::array parts;
  for (int part = 1; part <= profile.cap.value_or(Cap()).hooks; ++part) {
    parts.emplace_back(hook_handler(fmt::format("{} --part {}", profile.name, part), timeout_s));
  }
  const json::array one(1, hook_handler(profile.name, timeout_s));
  json::object groups;
  groups["SessionStart"] = json::object{{"hooks", parts}};
  groups["PostToolUse"] =
      json::object{{"matcher", followed_tools_pattern(profile)}, {"hooks", one}};
  groups["PostToolUseFailure"] = json::object{{"matcher", "Bash"}, {"hooks", one}};
  groups["PreToolUse"] = json::object{{"matcher", all_mcp_tools_pattern}, {"hooks", one}};
  for (const char* event : {"UserPromptSubmit", "UserPromptExpansion", "PostToolBatch",
                            "PreCompact", "PostCompact", "Stop", "SubagentStart", "SubagentStop"}) {
    groups[event] = json::object{{"hooks", one}};
  }
  return groups;
}

std::vector<Obstacle> find_obstacles() {
  if (member(read_host_settings(disk(), settings_file()), "disableAllHooks") != true)
    return unless_plain_json(settings_file(), ByteOrderMark::taken);
  return {{"all hooks are turned off",
           fmt::format("Remove disableAllHooks from {}.", settings_file().string())}};
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return adding(settings_file(), json_hooks_rewriter(hook_groups)); },
    .disconnect = [] { return removing(settings_file(), json_hooks_rewriter(hook_groups)); },
    .obstacles = find_obstacles,
    .program_in = program_in_hooks,
    .mcp =
        [] {
          return McpPlace{locate("$CLAUDE_CONFIG_DIR|~") / ".claude.json",
                          json_mcp_rewriter(profile.name)};
        },
};

}  // namespace reprise::hosts::claude_code
