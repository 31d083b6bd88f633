// The commands that `reprise connect` writes into a host's settings.
//
// A program is named by its absolute path, or by one that begins with "~/". That one is looked for
// in the home folder and then on PATH, so that the settings suit another machine too.
#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// With this variable set, the hook reports nothing, and prints its version.
inline constexpr const char* probe_variable = "REPRISE_PROBE";

/// A program, as a shell runs it.
struct Invocation {
  explicit Invocation(std::string_view program);

  std::string search_path;  ///< The value for PATH, to stand in double quotes. May be empty.
  std::string word;
};

/// It exits with 0 even if the program is gone, which to some hosts would mean "block this prompt".
std::string hook_command(std::string_view program, std::string_view arguments);

/// The program called `name` that a command of Reprise's runs. Empty if there is none.
std::string program_in_command(std::string_view command, std::string_view name);

/// Whether it is, letter for letter, one that some installation of Reprise writes.
bool is_hook_command(std::string_view command);

}  // namespace reprise
