#include <fmt/core.h>

#include "client/connect/connector.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/connect/mcp_entry.hpp"
#include "client/connect/status_line.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise::hosts::claude_code {
namespace {

constexpr int timeout_s = 10;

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
  groups["PreToolUse"] = json::object{
      {"matcher", guarded_tools_pattern(profile) + '|' + std::string(all_mcp_tools_pattern)},
      {"hooks", one}};
  for (const char* event : {"UserPromptSubmit", "UserPromptExpansion", "PostToolBatch",
                            "PreCompact", "PostCompact", "Stop", "SubagentStart", "SubagentStop"}) {
    groups[event] = json::object{{"hooks", one}};
  }
  return groups;
}

std::vector<Obstacle> find_obstacles() {
  std::optional<fs::path> disabling;
  for (const fs::path& file : settings_files(fs::current_path(), environment, disk())) {
    const json::value settings = read_host_settings(disk(), file);
    if (file.native().starts_with(managed_folder().native()) &&
        member(settings, "allowManagedHooksOnly") == true) {
      return {{"only managed hooks may run",
               fmt::format("Ask your administrator about allowManagedHooksOnly in {}.",
                           file.string())}};
    }
    if (const bool* is_off = member(settings, "disableAllHooks").if_bool())
      disabling = *is_off ? std::optional(file) : std::nullopt;
  }
  if (!disabling) return unless_plain_json(settings_file(), ByteOrderMark::taken);
  return {{"all hooks are turned off",
           fmt::format("Remove disableAllHooks from {}.", disabling->string())}};
}

std::vector<std::string> guarded_files(const fs::path& directory) {
  std::vector<std::string> patterns;
  for (const fs::path& file : settings_files(directory, environment, disk())) {
    const json::value settings = read_host_settings(disk(), file);
    for (const char* verdict : {"deny", "ask"}) {
      for (const std::string_view rule : strings_in(member(settings, "permissions", verdict))) {
        if (rule == "Read") patterns.emplace_back("*");
        if (rule.starts_with("Read(")) patterns.emplace_back(rule.substr(5, rule.size() - 6));
      }
    }
  }
  return patterns;
}

}  // namespace

fs::path settings_file() {
  return locate(profile.folder) / "settings.json";
}

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return adding(settings_file(), json_hooks_rewriter(hook_groups)); },
    .disconnect = [] { return removing(settings_file(), json_hooks_rewriter(hook_groups)); },
    .obstacles = find_obstacles,
    .program_in = program_in_hooks,
    .mcp =
        [] {
          return EntryPlace{locate("$CLAUDE_CONFIG_DIR|~") / ".claude.json",
                            json_mcp_rewriter(profile.name)};
        },
    .status_line = [] { return EntryPlace{settings_file(), json_status_line_rewriter()}; },
    .recall_permission = recall_permission,
    .command_in = command_in_hooks,
    .guarded_files = guarded_files,
};

}  // namespace reprise::hosts::claude_code
