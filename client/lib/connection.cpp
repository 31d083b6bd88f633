#include "client/lib/connection.hpp"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <thread>

#include <fmt/core.h>

#include "proto/file.hpp"
#include "proto/socket.hpp"

namespace reprise {
namespace {

using std::chrono::milliseconds;

/// Throws once there is none.
milliseconds time_left(Deadline deadline) {
  const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
  if (left <= milliseconds::zero()) throw Unavailable("the daemon did not answer in time");
  return left;
}

bool should_retry() {
  return errno == EAGAIN || errno == EINTR;
}

}  // namespace

std::optional<Connection> Connection::open(const fs::path& socket, Deadline deadline) {
  sockaddr_un address = socket_address(socket);
  UniqueFd fd = make_socket();
  if (fd.get() < 0) throw Unavailable(FileError(socket).what());
  while (::connect(fd.get(), as_sockaddr(address), sizeof address) != 0) {
    // A full backlog: the daemon is there, but busy. There is no event to wait for.
    if (!should_retry()) return std::nullopt;
    std::this_thread::sleep_for(std::min(milliseconds(2), time_left(deadline)));
  }
  if (!peer_is_own_user(fd.get())) {
    throw Unavailable(fmt::format("{} belongs to another user", socket.string()));
  }
  return Connection(std::move(fd));
}

bool Connection::send(std::string_view bytes, Deadline deadline) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    } else if (should_retry()) {
      wait_for(POLLOUT, deadline);
    } else {
      return false;
    }
  }
  return true;
}

std::optional<std::string> Connection::receive(Deadline deadline) {
  std::array<char, 16384> buffer;  // NOLINT(*-member-init): touching it would cost page faults.
  for (;;) {
    if (std::optional<Frame> frame = framer_.next()) return std::move(frame->text);
    wait_for(POLLIN, deadline);
    const ssize_t size = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size > 0) {
      framer_.feed({buffer.data(), static_cast<std::size_t>(size)});
    } else if (size == 0 || !should_retry()) {
      return std::nullopt;
    }
  }
}

std::optional<bool> Connection::discard_input() {
  std::array<char, 16384> buffer{};
  for (bool any = false;; any = true) {
    const ssize_t size = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size < 0 && should_retry()) return any;
    if (size <= 0) return std::nullopt;
  }
}

void Connection::wait_for(short event, Deadline deadline) const {
  constexpr milliseconds longest_poll = std::chrono::hours(1);
  pollfd wanted{.fd = socket_.get(), .events = event};
  ::poll(&wanted, 1, static_cast<int>(std::min(longest_poll, time_left(deadline)).count()));
}

}  // namespace reprise
