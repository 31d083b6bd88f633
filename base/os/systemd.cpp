#include "base/os/systemd.hpp"

#include <cstddef>
#include <stdexcept>
#include <string>

#include "base/os/environment.hpp"
#include "base/os/socket.hpp"

namespace reprise {

UniqueFd activated_socket() {
  constexpr int first_passed_descriptor = 3;
  if (environment("LISTEN_PID") != std::to_string(::getpid())) return {};
  if (environment("LISTEN_FDS") != "1") {
    throw std::runtime_error("LISTEN_FDS: expected exactly one socket from systemd");
  }
  return UniqueFd(first_passed_descriptor);
}

void notify_systemd(std::string_view state) {
  const std::optional<std::string> path = environment("NOTIFY_SOCKET");
  if (!path) return;
  sockaddr_un address = socket_address(*path);
  if (path->starts_with('@')) address.sun_path[0] = '\0';  // An abstract socket.
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + path->size());
  const UniqueFd fd(::socket(AF_UNIX, SOCK_DGRAM, 0));
  if (fd) ::sendto(fd.get(), state.data(), state.size(), MSG_NOSIGNAL, as_sockaddr(address), size);
}

}  // namespace reprise
