// Two hooks and a macro in Lectic's own configuration.
#include <stdexcept>

#include <fmt/core.h>

#include "client/connect/connectors.hpp"
#include "client/connect/yaml_list.hpp"
#include "client/hook/adapters.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/lib/lectic_summarizer.hpp"

namespace reprise {
namespace {

fs::path lectic_file() {
  return lectic_config_folder() / "lectic.yaml";
}

/// Lectic aborts the run if it cannot start a hook. `env` can always be started, and
/// `allow_failure` forgives its exit code, so removing Reprise blocks nothing.
std::string hook_entry(std::string_view event) {
  std::string program = hook_program();
  if (program.find_first_of("'$=\"\n") != std::string::npos) {
    throw std::runtime_error(
        fmt::format(" Lectic cannot run a program at {}; install Reprise elsewhere", program));
  }
  if (program.find(' ') != std::string::npos) program = fmt::format("'{}'", program);
  return fmt::format(
      "{{by: reprise, name: reprise-{0}, on: {0}, inline: true, allow_failure: true, do: {1}}}",
      event, serialize_json(json::value(fmt::format("/usr/bin/env {} lectic {}", program, event))));
}

std::string with_lectic_entries(const std::string& original) {
  const std::string macro = fmt::format(
      R"({{by: reprise, name: compact, description: "Replace the conversation with a summary", )"
      R"(expansion: "\n{}\nSummarize this conversation, to continue it from the summary alone.\n"}})",
      hook::lectic_compact_marker);
  std::string text = without_yaml_entries(original);
  for (const char* event : {"assistant_message", "user_message"}) {
    text = with_yaml_entry(text, "hooks", hook_entry(event));
  }
  return with_yaml_entry(text, "macros", macro);
}

Rewriter lectic_rewriter() {
  return {with_lectic_entries, without_yaml_entries};
}

std::string program_in_entries(const std::string& text) {
  const std::vector<std::string> words =
      split_commands(yaml_entry_field(text, "hooks", "do")).front();
  return words.size() > 1 ? words[1] : "";  // After `env`.
}

std::vector<Obstacle> lectic_obstacles() {
  const std::string users = without_yaml_entries(read_if_present(lectic_file()).value_or(""));
  std::vector<Obstacle> obstacles;
  if (users.find("COMPACTION_UNDERWAY") != std::string::npos) {
    obstacles.push_back(
        {"the recipe would compact too",
         fmt::format("Remove the compaction recipe's hook from {}.", lectic_file().string())});
  }
  if (users.find("name: compact\n") != std::string::npos ||
      users.find("name: compact\r") != std::string::npos) {
    obstacles.push_back(
        {"another macro hides Reprise's",
         fmt::format("Remove your own compact macro from {}.", lectic_file().string())});
  }
  return obstacles;
}

}  // namespace

const Connector lectic_connector{"lectic",
                                 "Lectic",
                                 "lectic",
                                 lectic_config_folder,
                                 [] { return adding(lectic_file(), lectic_rewriter()); },
                                 [] { return removing(lectic_file(), lectic_rewriter()); },
                                 lectic_obstacles,
                                 program_in_entries};

}  // namespace reprise
