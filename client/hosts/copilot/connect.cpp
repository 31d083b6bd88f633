// Copilot CLI loads each file in its `hooks` folder, so connecting is one file of Reprise's own.
#include <stdexcept>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/mcp_entry.hpp"
#include "client/connect/program.hpp"
#include "client/hosts/copilot/host.hpp"
#include "client/setup/command.hpp"
#include "client/setup/host_settings.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

constexpr int timeout_s = 10;

/// The input does not name its event, so the command does.
std::string command_for(std::string_view program, std::string_view event) {
  return hook_command(program, fmt::format("{} {}", profile.name, event));
}

/// Empty unless the text has hooks, and all of them are Reprise's.
std::string command_in(const std::string& text) {
  const json::value settings = parse_row(text);
  const json::object* events = member(settings, "hooks").if_object();
  std::string command;
  if (events == nullptr) return command;
  for (const auto& event : *events) {
    for (const json::value& handler : elements_of(event.value())) {
      command = text_of(member(handler, "bash"));
      const std::string program = program_in_command(command, "reprise-hook");
      if (program.empty() || command != command_for(program, event.key())) return "";
    }
  }
  return command;
}

std::string program_in(const std::string& text) {
  return program_in_command(command_in(text), "reprise-hook");
}

Edit remove_hooks() {
  const fs::path file = locate(profile.folder) / "hooks/reprise.json";
  Edit edit{.file = file, .before = read_if_present(file), .users_own = false};
  if (edit.before && !is_blank(*edit.before) && command_in(*edit.before).empty()) {
    throw std::runtime_error(fmt::format(
        "{} has something that Reprise did not write, so it stays; move it away", file.string()));
  }
  return edit;
}

Edit write_hooks() {
  Edit edit = remove_hooks();
  const std::string program =
      program_to_write("reprise-hook", program_in(edit.before.value_or("")));
  std::string lines;
  for (const std::string_view event : std::initializer_list<std::string_view>{
           prompt_event, "preToolUse", "preCompact", "agentStop", "sessionEnd"}) {
    const json::object handler{
        {"type", "command"}, {"bash", command_for(program, event)}, {"timeoutSec", timeout_s}};
    lines += fmt::format("{}\n    \"{}\": [{}]", lines.empty() ? "" : ",", event,
                         serialize_json(handler));
  }
  edit.after = fmt::format("{{\n  \"version\": 1,\n  \"hooks\": {{{}\n  }}\n}}\n", lines);
  return edit;
}

std::vector<Obstacle> find_obstacles() {
  std::vector<Obstacle> obstacles;
  const fs::path home = locate(profile.folder);
  const fs::path project = nearest_with(disk(), fs::current_path(), ".git");
  for (const fs::path& file : {project / ".github/copilot/settings.local.json",
                               project / ".github/copilot/settings.json", home / "settings.json"}) {
    const json::value is_off = member(read_host_settings(disk(), file), "disableAllHooks");
    if (is_off == true) {
      obstacles.push_back({"all hooks are turned off",
                           fmt::format("Remove disableAllHooks from {}.", file.string())});
    }
    if (is_off.is_bool()) break;
  }
  if (const auto file = other_prompt_hook(fs::current_path(), environment, disk())) {
    obstacles.push_back(
        {"another hook rewrites prompts, so Reprise adds nothing before the next tool call",
         fmt::format("Move the {} hook in {} to userPromptSubmitted.", prompt_event,
                     file->string())});
  }
  return obstacles;
}

EntryPlace mcp_place() {
  return {locate(profile.folder) / "mcp-config.json", json_mcp_rewriter(profile.name)};
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = write_hooks,
    .disconnect = remove_hooks,
    .obstacles = find_obstacles,
    .program_in = program_in,
    .mcp = mcp_place,
    .command_in = command_in,
};

}  // namespace reprise::hosts::copilot
