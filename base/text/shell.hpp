// Enough of a shell's rules to read and write a command line. Nothing is expanded or run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// The simple commands of a script, each as its words, with quotes and escapes removed.
std::vector<std::vector<std::string>> split_commands(std::string_view script);

/// A word without its quotes and escapes, and where each of its bytes stands in the script.
struct ShellWord {
  std::string text;
  std::vector<std::size_t> places;
};

struct ShellCommand {
  std::vector<ShellWord> words;  ///< A redirection's operator, such as `<<<`, is one.
  bool is_piped = false;         ///< Into the next command.
};

std::vector<ShellCommand> parse_commands(std::string_view script);

/// `word`, in quotes if a shell would not take it as it is.
std::string shell_word(std::string_view word);

}  // namespace reprise
