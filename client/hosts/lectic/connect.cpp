// Two hooks and a macro in Lectic's own configuration.
#include <stdexcept>

#include <fmt/core.h>

#include "client/connect/connector.hpp"
#include "client/connect/program.hpp"
#include "client/connect/yaml_list.hpp"
#include "client/hosts/lectic/contract.hpp"
#include "client/hosts/lectic/host.hpp"
#include "client/setup/command.hpp"

namespace reprise::hosts::lectic {
namespace {

fs::path settings_file() {
  return locate(profile.folder) / "lectic.yaml";
}

/// Lectic aborts the run if it cannot start a hook. `env` can always be started, and
/// `allow_failure` forgives its exit code, so removing Reprise blocks nothing.
std::string hook_entry(std::string_view event, std::string program) {
  if (program.find_first_of("'$=\"\n") != std::string::npos) {
    throw std::runtime_error(
        fmt::format(" Lectic cannot run a program at {}; install Reprise elsewhere", program));
  }
  // Lectic expands variables in a word, whatever its quotes.
  if (const Invocation call(program); !call.search_path.empty()) {
    program = fmt::format("'PATH={}' {}", call.search_path, call.word);
  } else if (program.find(' ') != std::string::npos) {
    program = fmt::format("'{}'", program);
  }
  return fmt::format(
      "{{by: reprise, name: reprise-{0}, on: {0}, inline: true, allow_failure: true, do: {1}}}",
      event, serialize_json(json::value(fmt::format("/usr/bin/env {} lectic {}", program, event))));
}

std::string program_in_entries(const std::string& text) {
  return program_in_command(yaml_entry_field(text, "hooks", "do"), "reprise-hook");
}

std::string with_entries(const std::string& original) {
  const std::string macro = fmt::format(
      R"({{by: reprise, name: compact, description: "Replace the conversation with a summary", )"
      R"(expansion: "\n{}\nSummarize this conversation, to continue it from the summary alone.\n"}})",
      compact_marker);
  std::string text = without_yaml_entries(original);
  const std::string program =
      program_to_write("reprise-hook", text == original ? "" : program_in_entries(original));
  for (const char* event : {"assistant_message", "user_message"}) {
    text = with_yaml_entry(text, "hooks", hook_entry(event, program));
  }
  return with_yaml_entry(text, "macros", macro);
}

Rewriter rewriter() {
  return {with_entries, without_yaml_entries};
}

std::vector<Obstacle> find_obstacles() {
  const std::string users = without_yaml_entries(read_if_present(settings_file()).value_or(""));
  std::vector<Obstacle> obstacles;
  if (users.find("COMPACTION_UNDERWAY") != std::string::npos) {
    obstacles.push_back(
        {"the recipe would compact too",
         fmt::format("Remove the compaction recipe's hook from {}.", settings_file().string())});
  }
  if (users.find("name: compact\n") != std::string::npos ||
      users.find("name: compact\r") != std::string::npos) {
    obstacles.push_back(
        {"another macro hides Reprise's",
         fmt::format("Remove your own compact macro from {}.", settings_file().string())});
  }
  return obstacles;
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return adding(settings_file(), rewriter()); },
    .disconnect = [] { return removing(settings_file(), rewriter()); },
    .obstacles = find_obstacles,
    .program_in = program_in_entries,
};

}  // namespace reprise::hosts::lectic
