#include "client/connect/program.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/os/process.hpp"

namespace reprise {

std::string program_to_write(const char* name, const std::string& written) {
  const fs::path program = sibling_program(name);
  if (!program.is_absolute())
    throw std::runtime_error(
        fmt::format("{} is not beside reprise; build or install Reprise again", name));
  if (written.starts_with("~/") && is_own_program(written)) return written;
  std::error_code error;
  const fs::path home = fs::canonical(home_folder(), error);
  const std::string inside = program.lexically_relative(home);
  const bool suits_path = inside.find_first_of(":\"'$`\\\n") == std::string::npos;
  const bool is_in_home = home.has_relative_path() && !inside.starts_with("../");
  return is_in_home && suits_path ? "~/" + inside : program.string();
}

fs::path file_of_program(const std::string& program) {
  if (!program.starts_with("~/")) return program;
  const fs::path named = home_folder() / program.substr(2);
  const fs::path on_path = find_program(named.filename());
  return is_runnable(named) || on_path.empty() ? named : on_path;
}

bool is_own_program(const std::string& program) {
  std::error_code error;
  return fs::equivalent(file_of_program(program),
                        sibling_program(fs::path(program).filename().c_str()), error);
}

}  // namespace reprise
