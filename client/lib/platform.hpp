// The client's Linux-only calls. A port replaces platform.cpp.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

#include "proto/unique_fd.hpp"

namespace reprise {

/// A non-blocking Unix stream socket that no child inherits.
UniqueFd make_socket();

std::optional<uid_t> peer_user(const UniqueFd& socket);

/// The `reprised` beside this program if there is one, else its bare name for PATH.
std::filesystem::path default_daemon();

/// Starts `program` in a process session of its own, with stdio on /dev/null and nothing else open:
/// a child that kept a hook's stdout would block the host. Throws FileError.
pid_t spawn_detached(const std::filesystem::path& program);

}  // namespace reprise
