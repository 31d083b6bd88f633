#include "client/setup/command.hpp"

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/shell.hpp"

namespace reprise {

Invocation::Invocation(std::string_view program) : word(shell_word(program)) {
  if (!program.starts_with("~/")) return;
  const std::size_t slash = program.rfind('/');
  search_path = fmt::format("$HOME{}:$PATH", program.substr(1, slash - 1));
  word = program.substr(slash + 1);
}

std::string hook_command(std::string_view program, std::string_view arguments) {
  const auto [search_path, word] = Invocation(program);
  return fmt::format("{}{} {} 2>/dev/null || true",
                     search_path.empty() ? "" : fmt::format("PATH=\"{}\" ", search_path), word,
                     arguments);
}

std::string program_in_command(std::string_view command, std::string_view name) {
  constexpr std::string_view lead = "PATH=$HOME";
  constexpr std::string_view end = ":$PATH";
  const std::vector<std::vector<std::string>> commands = split_commands(command);
  for (const std::string& word : commands.front()) {
    if (word.starts_with(lead) && word.ends_with(end))
      return fmt::format("~{}/{}", word.substr(lead.size(), word.size() - lead.size() - end.size()),
                         name);
    if (word.starts_with('/') && word.ends_with(fmt::format("/{}", name))) return word;
  }
  return {};
}

bool is_hook_command(std::string_view command) {
  const std::string program = program_in_command(command, "reprise-hook");
  std::vector<std::string> words = split_commands(command).front();
  if (program.starts_with('~')) words.erase(words.begin());
  if (program.empty() || words.size() < 3) return false;
  const bool has_part = words.size() > 3 && words[2] == "--part" && parse_count(words[3]);
  return command == hook_command(program, has_part ? words[1] + " --part " + words[3] : words[1]);
}

}  // namespace reprise
