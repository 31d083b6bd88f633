#include "proto/socket.hpp"

#include <cerrno>

#include <fmt/core.h>

#include "proto/file.hpp"

namespace reprise {

UniqueFd make_socket() {
  return UniqueFd(::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

sockaddr_un socket_address(const fs::path& socket) {
  sockaddr_un address{.sun_family = AF_UNIX};
  constexpr std::size_t longest = sizeof address.sun_path - 1;
  if (socket.native().size() > longest) {
    throw FileError(socket, std::errc::filename_too_long,
                    fmt::format("a socket's path may have at most {} bytes; set REPRISE_SOCKET to "
                                "a shorter one",
                                longest));
  }
  socket.native().copy(&address.sun_path[0], longest);
  return address;
}

bool is_listening(const fs::path& socket) {
  sockaddr_un address = socket_address(socket);
  const UniqueFd fd = make_socket();
  if (fd.get() < 0) throw FileError(socket);
  return ::connect(fd.get(), as_sockaddr(address), sizeof address) == 0 || errno == EAGAIN;
}

bool peer_is_own_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == ::geteuid();
}

}  // namespace reprise
