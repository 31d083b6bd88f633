// What both ends need of a Unix socket.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <filesystem>

#include "proto/unique_fd.hpp"

namespace reprise {

/// A non-blocking stream socket that no child inherits.
UniqueFd make_socket();

/// Throws FileError for a path that is too long for a socket.
sockaddr_un socket_address(const std::filesystem::path& socket);

/// The cast that the socket calls were designed around.
inline sockaddr* as_sockaddr(sockaddr_un& address) {
  return reinterpret_cast<sockaddr*>(&address);  // NOLINT(*-reinterpret-cast)
}

/// Whether someone listens at `socket`, though they may not answer.
bool is_listening(const std::filesystem::path& socket);

/// Whether the process at the other end runs as this one's user.
bool peer_is_own_user(int socket);

}  // namespace reprise
