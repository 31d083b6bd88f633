// What the system tells of other processes: those above this one, and those on a terminal.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/clock.hpp"

namespace reprise {

/// 0 if the system does not tell.
pid_t parent_of(pid_t process);

/// The words that `process` was started with, each ended by a null. Empty if the system does not
/// tell.
std::string arguments_of(pid_t process);

/// Whether the standard input of `process` is a terminal.
bool reads_terminal(pid_t process);

struct TerminalProcess {
  std::string arguments;  ///< As from `arguments_of`.
  std::string variables;  ///< Those that it began with, each as `NAME=value` and a null.
  std::filesystem::path directory;
  Timestamp began = 0;
};

/// This user's processes of `program` that have a terminal.
std::vector<TerminalProcess> terminal_processes(std::string_view program);

}  // namespace reprise
