#include <algorithm>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/connect/json_text.hpp"
#include "client/connect/mcp_entry.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

constexpr int timeout_ms = 10'000;

fs::path settings_file() {
  return locate(profile.folder) / "settings.json";
}

json::object hook_groups() {
  json::object handler = hook_handler(profile.name, timeout_ms);
  handler["name"] = "reprise";
  const json::array one(1, handler);
  json::object groups;
  for (const char* event : {"SessionStart", "BeforeAgent", "BeforeModel", "AfterAgent"}) {
    groups[event] = json::object{{"hooks", one}};
  }
  // With this, each of the event's hooks gets the request that the one before has made.
  groups["BeforeModel"].as_object()["sequential"] = true;
  groups["BeforeTool"] = json::object{
      {"matcher",
       fmt::format("^invoke_agent$|{}|{}", guarded_tools_pattern(profile), all_mcp_tools_pattern)},
      {"hooks", one}};
  groups["AfterTool"] = json::object{{"matcher", followed_tools_pattern(profile)}, {"hooks", one}};
  return groups;
}

/// A later hook that answers without the messages, as one that only picks a model, drops the
/// replay.
bool another_hook_follows(const json::value& settings) {
  const auto groups = elements_of(member(settings, "hooks", "BeforeModel"));
  return std::ranges::any_of(groups, is_own_group) && !is_own_group(groups.back());
}

/// As usual, but Reprise's hooks are moved behind the user's.
Rewriter rewriter() {
  const Rewriter usual = json_hooks_rewriter(hook_groups);
  Rewriter moving = usual;
  moving.add = [usual](const std::string& original) {
    const std::string text = usual.add(original);
    return another_hook_follows(value_at(text, locate_json(text))) ? usual.add(usual.remove(text))
                                                                   : text;
  };
  return moving;
}

/// Of `enabled` the last file's counts, and of `disabled` all.
std::optional<fs::path> file_that_turns_hooks_off() {
  const fs::path system = system_settings(environment);
  std::optional<fs::path> found;
  for (const fs::path& file : {system.parent_path() / "system-defaults.json", settings_file(),
                               fs::current_path() / ".gemini/settings.json", system}) {
    const json::value config = member(read_host_settings(disk(), file), "hooksConfig");
    if (std::ranges::count(elements_of(member(config, "disabled")), "reprise", text_of) > 0)
      return file;
    if (const bool* is_on = member(config, "enabled").if_bool())
      found = *is_on ? std::nullopt : std::optional(file);
  }
  return found;
}

std::vector<Obstacle> find_obstacles() {
  std::vector<Obstacle> obstacles;
  const json::value settings = read_host_settings(disk(), settings_file());
  if (another_hook_follows(settings)) {
    obstacles.push_back(
        {"a BeforeModel hook runs after Reprise's, and drops the replay if it "
         "answers without the messages",
         "Run `reprise connect gemini-cli`, which moves Reprise's to the end."});
  }
  if (const std::optional<fs::path> file = file_that_turns_hooks_off())
    obstacles.push_back({"Reprise's hooks are turned off",
                         fmt::format("Look at hooksConfig in {}.", file->string())});
  if (!policy(fs::current_path(), environment, disk()).trusted) {
    obstacles.push_back({"this folder is not trusted, so no hook runs in it",
                         "Run /permissions in Gemini CLI if you trust it."});
  }
  return obstacles;
}

std::vector<std::string> guarded_files(const fs::path& directory) {
  constexpr std::size_t largest = std::size_t{1} << 20U;
  const std::string text = disk().read(directory / ".geminiignore", largest).value_or("");
  std::vector<std::string> lines;
  for (std::string_view rest = text; !rest.empty();) lines.emplace_back(take_line(rest));
  return lines;
}

/// A file of its own. Any rule of the user's has at least its priority.
EntryPlace recall_permission() {
  static constexpr std::string_view rule =
      "# Written by `reprise connect --allow-recall`.\n"
      "[[rule]]\nmcpName = \"reprise\"\ntoolName = \"recall\"\ndecision = \"allow\"\npriority = "
      "0\n";
  const auto add = [](const std::string& text) {
    return text.find(rule) == std::string::npos ? std::string(rule) + text : text;
  };
  const auto remove = [](std::string text) {
    if (const std::size_t at = text.find(rule); at != std::string::npos)
      text.erase(at, rule.size());
    return text;
  };
  return {locate(profile.folder) / "policies/reprise.toml", {add, remove}};
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return adding(settings_file(), rewriter()); },
    .disconnect = [] { return removing(settings_file(), rewriter()); },
    .obstacles = find_obstacles,
    .program_in = program_in_hooks,
    .mcp = [] { return EntryPlace{settings_file(), json_mcp_rewriter(profile.name)}; },
    .recall_permission = recall_permission,
    .command_in = command_in_hooks,
    .guarded_files = guarded_files,
};

}  // namespace reprise::hosts::gemini_cli
