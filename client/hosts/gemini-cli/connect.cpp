#include <algorithm>

#include <fmt/core.h>

#include "client/connect/connector.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/hook/host_settings.hpp"
#include "client/hosts/gemini-cli/host.hpp"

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
  groups["BeforeTool"] = json::object{
      {"matcher", fmt::format("^invoke_agent$|{}", mcp_tools_pattern)}, {"hooks", one}};
  groups["AfterTool"] = json::object{{"matcher", followed_tools_pattern(profile)}, {"hooks", one}};
  return groups;
}

std::vector<Obstacle> find_obstacles() {
  std::vector<Obstacle> obstacles;
  const json::value config = member(read_host_settings(disk(), settings_file()), "hooksConfig");
  const auto disabled = elements_of(member(config, "disabled"));
  if (member(config, "enabled") == false ||
      std::ranges::find(disabled, "reprise", text_of) != disabled.end()) {
    obstacles.push_back({"Reprise's hooks are turned off",
                         fmt::format("Look at hooksConfig in {}.", settings_file().string())});
  }
  if (!policy(fs::current_path(), environment, disk()).trusted) {
    obstacles.push_back({"this folder is not trusted, so no hook runs in it",
                         "Run /permissions in Gemini CLI if you trust it."});
  }
  return obstacles;
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return adding(settings_file(), json_hooks_rewriter(hook_groups)); },
    .disconnect = [] { return removing(settings_file(), json_hooks_rewriter(hook_groups)); },
    .obstacles = find_obstacles,
    .program_in = program_in_hooks,
};

}  // namespace reprise::hosts::gemini_cli
