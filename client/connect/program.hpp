// How a host's settings name Reprise's programs: see client/setup/command.hpp.
#pragma once

#include <filesystem>
#include <string>

namespace reprise {

/// The program `name` of this installation. That is `written`, if it is a name from the home folder
/// that leads there, since another machine may depend on it. Throws if there is no such program.
std::string program_to_write(const char* name, const std::string& written = "");

inline std::filesystem::path hook_program() {
  return program_to_write("reprise-hook");
}

/// The file that would be run for `program`. If there is none, the one that it names.
std::filesystem::path file_of_program(const std::string& program);

/// Whether that is this installation's.
bool is_own_program(const std::string& program);

}  // namespace reprise
