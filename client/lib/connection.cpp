#include "client/lib/connection.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/socket.hpp"

namespace reprise {
namespace {

using std::chrono::milliseconds;

/// Throws once there is none.
milliseconds time_left(Deadline deadline) {
  const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
  if (left <= milliseconds::zero()) throw TimedOut();
  return left;
}

}  // namespace

std::optional<Connection> Connection::open(const fs::path& socket, Deadline deadline) {
  UniqueFd fd = make_socket();
  if (!fd) throw Unavailable(FileError(socket).what());
  for (ConnectResult result{}; (result = connect_socket(fd, socket)) != ConnectResult::accepted;) {
    if (result == ConnectResult::absent) return std::nullopt;
    // There is no event for room in the backlog.
    std::this_thread::sleep_for(std::min(milliseconds(2), time_left(deadline)));
  }
  if (!peer_is_own_user(fd.get())) {
    throw Unavailable(fmt::format("{} belongs to another user", socket.string()));
  }
  return Connection(std::move(fd));
}

bool Connection::send(std::string_view bytes, Deadline deadline) {
  while (!bytes.empty()) {
    const std::optional<std::size_t> sent = send_some(socket_, bytes);
    if (!sent) return false;
    if (sent == 0) wait_until_writable(socket_.get(), time_left(deadline));
    bytes.remove_prefix(*sent);
  }
  return true;
}

std::optional<std::string> Connection::receive(Deadline deadline) {
  std::array<char, 16384> buffer;  // NOLINT(*-member-init): touching it would cost page faults.
  for (;;) {
    if (std::optional<Frame> frame = framer_.next()) return std::move(frame->text);
    wait_until_readable(socket_.get(), time_left(deadline));
    const std::optional<std::size_t> size = receive_some(socket_, buffer);
    if (!size) return std::nullopt;
    framer_.feed({buffer.data(), *size});
  }
}

std::optional<bool> Connection::discard_input() {
  std::array<char, 16384> buffer{};
  for (bool any = false;; any = true) {
    const std::optional<std::size_t> size = receive_some(socket_, buffer);
    if (!size) return std::nullopt;
    if (size == 0) return any;
  }
}

}  // namespace reprise
