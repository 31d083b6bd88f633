// What both ends need of a Unix socket.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "base/os/unique_fd.hpp"

namespace reprise {

/// A non-blocking stream socket that no child inherits.
UniqueFd make_socket();

/// Throws FileError for a path that is too long for a socket.
sockaddr_un socket_address(const std::filesystem::path& socket);

/// Whether this user can listen at `socket`, in folders that are theirs or that they can make.
bool is_own_place(const std::filesystem::path& socket);

/// The cast that the socket calls were designed around.
inline sockaddr* as_sockaddr(sockaddr_un& address) {
  return reinterpret_cast<sockaddr*>(&address);  // NOLINT(*-reinterpret-cast)
}

enum class ConnectResult : std::uint8_t {
  accepted,
  busy,    ///< Someone listens, but their backlog is full.
  absent,  ///< Nobody listens.
};

ConnectResult connect_socket(const UniqueFd& fd, const std::filesystem::path& socket);

/// Both return the bytes moved, which is 0 if they would have to wait, or nothing after a hang-up.
std::optional<std::size_t> send_some(const UniqueFd& socket, std::string_view bytes);
std::optional<std::size_t> receive_some(const UniqueFd& socket, std::span<char> buffer);

/// Both are false if the time ran out.
bool wait_until_readable(int fd, std::chrono::milliseconds timeout);
bool wait_until_writable(int fd, std::chrono::milliseconds timeout);

/// Whether someone listens at `socket`, though they may not answer.
bool is_listening(const std::filesystem::path& socket);

/// Whether the process at the other end runs as this one's user.
bool peer_is_own_user(int socket);

}  // namespace reprise
