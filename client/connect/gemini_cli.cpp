#include <algorithm>

#include <fmt/core.h>

#include "client/connect/connectors.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/hook/host_settings.hpp"

namespace reprise {
namespace {

constexpr int gemini_timeout_ms = 10'000;

fs::path gemini_file() {
  return gemini_folder() / "settings.json";
}

json::object gemini_groups() {
  json::object handler = hook_handler("gemini-cli", gemini_timeout_ms);
  handler["name"] = "reprise";
  const json::array one(1, handler);
  json::object groups;
  for (const char* event : {"SessionStart", "BeforeAgent", "BeforeModel", "AfterAgent"}) {
    groups[event] = json::object{{"hooks", one}};
  }
  groups["BeforeTool"] = json::object{
      {"matcher", fmt::format("^invoke_agent$|{}", mcp_tools_pattern)}, {"hooks", one}};
  groups["AfterTool"] =
      json::object{{"matcher", fmt::format("^(activate_skill|read_file|run_shell_command|invoke_"
                                           "agent|replace|write_file|write_todos)$|{}",
                                           mcp_tools_pattern)},
                   {"hooks", one}};
  return groups;
}

std::vector<Obstacle> gemini_obstacles() {
  std::vector<Obstacle> obstacles;
  const json::value config = member(read_host_settings(gemini_file()), "hooksConfig");
  const auto disabled = elements_of(member(config, "disabled"));
  if (member(config, "enabled") == false ||
      std::ranges::find(disabled, "reprise", text_of) != disabled.end()) {
    obstacles.push_back({"Reprise's hooks are turned off",
                         fmt::format("Look at hooksConfig in {}.", gemini_file().string())});
  }
  if (!gemini_policy(fs::current_path()).trusted) {
    obstacles.push_back({"this folder is not trusted, so no hook runs in it",
                         "Run /permissions in Gemini CLI if you trust it."});
  }
  return obstacles;
}

}  // namespace

const Connector gemini_cli_connector{
    "gemini-cli",
    "Gemini CLI",
    "gemini",
    gemini_folder,
    [] { return adding(gemini_file(), json_hooks_rewriter(gemini_groups)); },
    [] { return removing(gemini_file(), json_hooks_rewriter(gemini_groups)); },
    gemini_obstacles,
    program_in_hooks};

}  // namespace reprise
