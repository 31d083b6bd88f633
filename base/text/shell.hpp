// Enough of a shell's rules to read and write a command line. Nothing is expanded or run.
#pragma once

#include <cstdint>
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
  bool is_operator = false;  ///< Of a redirection, such as `>>` or `>&`.
};

/// How a command leads to the next.
enum class Joint : std::uint8_t { always, on_success, on_failure, pipe, background };

struct ShellCommand {
  std::vector<ShellWord> words;
  Joint joint = Joint::always;
  std::size_t depth = 0;  ///< The parentheses around it.
  std::size_t end = 0;    ///< Where its last word ends in the script.
  /// It stands in a here-document, a comment or a `$(...)`, so its output and status are not the
  /// script's.
  bool is_data = false;
  bool is_rest = false;  ///< Its words go on with the command that a `$(...)` has interrupted.
};

std::vector<ShellCommand> parse_commands(std::string_view script);

/// What stands in each outermost `$(...)`, `<(...)` and pair of backticks that a shell would run.
std::vector<std::string_view> substitutions_in(std::string_view script);

/// `word`, in quotes if a shell would not take it as it is.
std::string shell_word(std::string_view word);

}  // namespace reprise
