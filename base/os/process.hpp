// This process, and the programs that it starts.
#pragma once

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "base/os/unique_fd.hpp"

namespace reprise {

using ProcessId = pid_t;

ProcessId process_id();
ProcessId parent_process_id();
uid_t user_id();
std::string machine_name();

/// From now on, the files that this process creates are for its user alone.
void create_files_privately();

/// How many descriptors this process may have open, but at most `enough`.
std::size_t descriptor_limit(std::size_t enough);

/// Gives the heap's free memory back to the system.
void release_free_memory();

/// Makes all threads allocate from one heap. Each would otherwise reserve 64 MB of its own.
void share_one_heap();

/// Where `program` would be run from, by its path or from PATH. Empty if it cannot be run.
std::filesystem::path find_program(const std::string& program);

inline bool is_runnable(const std::string& program) {
  return !find_program(program).empty();
}

/// Whether there is such a process. One that has ended counts until its parent has seen that.
bool is_running(ProcessId process);

/// Sends it SIGTERM.
void ask_to_end(ProcessId process);

/// Whether the child has ended. It is then reaped.
bool has_ended(ProcessId child);

struct Pipe {
  UniqueFd reading;
  UniqueFd writing;
};

/// No child inherits it. Throws FileError.
Pipe make_pipe();

/// The program `name` beside this one if it is there, else the bare name for PATH.
std::filesystem::path sibling_program(const char* name);

/// True in a child that goes on at a low priority, in a process session of its own and without
/// this one's standard streams. False here.
bool fork_into_background();

/// Makes this process run `command`, with one more variable. Throws FileError.
[[noreturn]] void become(std::vector<std::string> command, const char* variable,
                         const std::string& value);

inline constexpr int null_device = -1;

/// Starts `command` in a process session of its own, with `stdio` and nothing else open: a child
/// that kept a hook's stdout would block the host. `environment` is added to the caller's. Throws
/// FileError.
ProcessId spawn(std::vector<std::string> command, std::vector<std::string> environment = {},
                std::array<int, 3> stdio = {null_device, null_device, null_device});

}  // namespace reprise
