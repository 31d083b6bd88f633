#include <fmt/core.h>

#include "client/connect/connectors.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/hook/host_settings.hpp"

namespace reprise {
namespace {

/// One hook may inject 10,000 characters. The daemon's profile counts on this many.
constexpr int hooks_at_start = 12;
constexpr int claude_timeout_s = 10;

fs::path claude_file() {
  return claude_folder() / "settings.json";
}

json::object claude_groups() {
  json::array parts;
  for (int part = 1; part <= hooks_at_start; ++part) {
    parts.emplace_back(hook_handler(fmt::format("claude-code --part {}", part), claude_timeout_s));
  }
  const json::array one(1, hook_handler("claude-code", claude_timeout_s));
  json::object groups;
  groups["SessionStart"] = json::object{{"hooks", parts}};
  groups["PostToolUse"] =
      json::object{{"matcher", fmt::format("^(Skill|Read|Bash|Edit|Write|MultiEdit|NotebookEdit|"
                                           "TodoWrite|TaskCreate|TaskUpdate)$|{}",
                                           mcp_tools_pattern)},
                   {"hooks", one}};
  groups["PostToolUseFailure"] = json::object{{"matcher", "Bash"}, {"hooks", one}};
  groups["PreToolUse"] = json::object{{"matcher", mcp_tools_pattern}, {"hooks", one}};
  for (const char* event : {"UserPromptSubmit", "UserPromptExpansion", "PostToolBatch",
                            "PreCompact", "PostCompact", "Stop", "SubagentStart", "SubagentStop"}) {
    groups[event] = json::object{{"hooks", one}};
  }
  return groups;
}

std::vector<Obstacle> claude_obstacles() {
  if (member(read_host_settings(claude_file()), "disableAllHooks") != true)
    return unless_plain_json(claude_file(), true);
  return {{"all hooks are turned off",
           fmt::format("Remove disableAllHooks from {}.", claude_file().string())}};
}

}  // namespace

const Connector claude_code_connector{
    "claude-code",
    "Claude Code",
    "claude",
    claude_folder,
    [] { return adding(claude_file(), json_hooks_rewriter(claude_groups)); },
    [] { return removing(claude_file(), json_hooks_rewriter(claude_groups)); },
    claude_obstacles,
    program_in_hooks};

}  // namespace reprise
