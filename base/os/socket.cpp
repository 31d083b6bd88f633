#include "base/os/socket.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include <fmt/core.h>

#include "base/os/file.hpp"

namespace reprise {
namespace {

bool should_retry() {
  return errno == EAGAIN || errno == EINTR;
}

bool wait_for(short event, int fd, std::chrono::milliseconds timeout) {
  constexpr std::chrono::milliseconds longest_poll = std::chrono::hours(1);
  pollfd wanted{.fd = fd, .events = event};
  return ::poll(&wanted, 1, static_cast<int>(std::min(longest_poll, timeout).count())) != 0;
}

}  // namespace

UniqueFd make_socket() {
  UniqueFd fd(::socket(AF_UNIX, SOCK_STREAM, 0));
  if (!fd) return fd;
  ::fcntl(fd.get(), F_SETFD, FD_CLOEXEC);
  ::fcntl(fd.get(), F_SETFL, O_NONBLOCK);
  return fd;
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

bool is_own_place(const fs::path& socket) {
  fs::path folder = socket.parent_path();
  struct stat status{};
  while (::stat(folder.c_str(), &status) != 0 && folder.has_relative_path())
    folder = folder.parent_path();
  // The mode counts as well, since `access` allows root even what /proc then refuses.
  return socket.native().size() < sizeof(sockaddr_un::sun_path) && S_ISDIR(status.st_mode) &&
         (status.st_mode & S_IRWXU) == S_IRWXU && status.st_uid == ::geteuid() &&
         ::access(folder.c_str(), W_OK | X_OK) == 0;
}

ConnectResult connect_socket(const UniqueFd& fd, const fs::path& socket) {
  sockaddr_un address = socket_address(socket);
  if (::connect(fd.get(), as_sockaddr(address), sizeof address) == 0)
    return ConnectResult::accepted;
  return should_retry() ? ConnectResult::busy : ConnectResult::absent;
}

bool is_listening(const fs::path& socket) {
  const UniqueFd fd = make_socket();
  if (!fd) throw FileError(socket);
  return connect_socket(fd, socket) != ConnectResult::absent;
}

std::optional<std::size_t> send_some(const UniqueFd& socket, std::string_view bytes) {
  const ssize_t sent = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (sent >= 0) return sent;
  return should_retry() ? std::optional<std::size_t>(0) : std::nullopt;
}

std::optional<std::size_t> receive_some(const UniqueFd& socket, std::span<char> buffer) {
  const ssize_t size = ::recv(socket.get(), buffer.data(), buffer.size(), 0);
  if (size > 0) return size;
  return size < 0 && should_retry() ? std::optional<std::size_t>(0) : std::nullopt;
}

bool wait_until_readable(int fd, std::chrono::milliseconds timeout) {
  return wait_for(POLLIN, fd, timeout);
}

bool wait_until_writable(int fd, std::chrono::milliseconds timeout) {
  return wait_for(POLLOUT, fd, timeout);
}

}  // namespace reprise
