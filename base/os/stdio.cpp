#include "base/os/stdio.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>

#include "base/os/socket.hpp"

namespace reprise {
namespace {

/// A host's end of a pipe may have made this one non-blocking too, so writing may have to wait.
constexpr std::chrono::seconds longest_wait{2};
constexpr std::size_t most_input = std::size_t{256} << 20U;

}  // namespace

std::string read_input(std::chrono::milliseconds longest_stall) {
  std::string text;
  if (::isatty(STDIN_FILENO) != 0) return text;
  std::array<char, 65536> buffer;  // NOLINT(*-member-init): touching it would cost 16 page faults.
  while (text.size() <= most_input && wait_until_readable(STDIN_FILENO, longest_stall)) {
    const ssize_t size = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size == 0 || (size < 0 && errno == EBADF)) return text;
    if (size < 0 && errno != EINTR && errno != EAGAIN) break;
    if (size > 0) text.append(buffer.data(), static_cast<std::size_t>(size));
  }
  throw std::runtime_error("standard input did not end");
}

std::string_view read_some_input(std::span<char> buffer) {
  const ssize_t size = ::read(STDIN_FILENO, buffer.data(), buffer.size());
  return {buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

bool write_output(std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = ::write(STDOUT_FILENO, text.data(), text.size());
    if (size >= 0) {
      text.remove_prefix(static_cast<std::size_t>(size));
    } else if (errno != EINTR &&
               (errno != EAGAIN || !wait_until_writable(STDOUT_FILENO, longest_wait))) {
      return false;
    }
  }
  return true;
}

}  // namespace reprise
