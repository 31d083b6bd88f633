#include "client/hook/stdio.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>

namespace reprise {
namespace {

constexpr int longest_stall_ms = 2000;
constexpr std::size_t most_input = std::size_t{256} << 20U;

/// A host's end of a pipe may have made this one non-blocking too.
bool becomes_ready(int fd, short event) {
  pollfd wanted{.fd = fd, .events = event};
  return ::poll(&wanted, 1, longest_stall_ms) != 0;
}

}  // namespace

std::string read_input() {
  std::string text;
  if (::isatty(STDIN_FILENO) != 0) return text;
  std::array<char, 65536> buffer;  // NOLINT(*-member-init): touching it would cost 16 page faults.
  while (text.size() <= most_input && becomes_ready(STDIN_FILENO, POLLIN)) {
    const ssize_t size = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size == 0 || (size < 0 && errno == EBADF)) return text;
    if (size < 0 && errno != EINTR && errno != EAGAIN) break;
    if (size > 0) text.append(buffer.data(), static_cast<std::size_t>(size));
  }
  throw std::runtime_error("standard input did not end");
}

bool write_output(std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = ::write(STDOUT_FILENO, text.data(), text.size());
    if (size >= 0) {
      text.remove_prefix(static_cast<std::size_t>(size));
    } else if (errno != EINTR && (errno != EAGAIN || !becomes_ready(STDOUT_FILENO, POLLOUT))) {
      return false;
    }
  }
  return true;
}

}  // namespace reprise
