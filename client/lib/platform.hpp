// The client's Linux-only calls, for starting programs. A port replaces platform.cpp.
#pragma once

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "proto/unique_fd.hpp"

namespace reprise {

struct Pipe {
  UniqueFd reading;
  UniqueFd writing;
};

/// No child inherits it. Throws FileError.
Pipe make_pipe();

/// The program `name` beside this one if it is there, else the bare name for PATH.
std::filesystem::path sibling_program(const char* name);

inline constexpr int null_device = -1;

/// Starts `command` in a process session of its own, with `stdio` and nothing else open: a child
/// that kept a hook's stdout would block the host. `environment` is added to the caller's. Throws
/// FileError.
pid_t spawn(std::vector<std::string> command, std::vector<std::string> environment = {},
            std::array<int, 3> stdio = {null_device, null_device, null_device});

}  // namespace reprise
