#include "client/hook/command.hpp"

#include <fmt/core.h>

#include "proto/text/lines.hpp"
#include "proto/text/shell.hpp"

namespace reprise {

std::string hook_command(std::string_view program, std::string_view arguments) {
  return fmt::format("{} {} 2>/dev/null || true", shell_word(program), arguments);
}

bool is_hook_command(std::string_view command) {
  const std::vector<std::string> words = split_commands(command).front();
  if (words.size() < 3 || !words[0].starts_with('/') || !words[0].ends_with("/reprise-hook")) {
    return false;
  }
  const bool has_part = words.size() > 3 && words[2] == "--part" && parse_count(words[3]);
  return command == hook_command(words[0], has_part ? words[1] + " --part " + words[3] : words[1]);
}

}  // namespace reprise
