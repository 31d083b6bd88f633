// The terminal as a whole screen, and as it was again afterwards.
#pragma once

#include <termios.h>

#include <chrono>
#include <csignal>
#include <cstddef>
#include <string_view>

namespace reprise {

class Screen {
 public:
  /// Throws unless standard input and output are a terminal.
  Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  Screen(Screen&&) = delete;
  Screen& operator=(Screen&&) = delete;
  ~Screen();

  [[nodiscard]] static std::size_t rows();

  /// Replaces what is shown. Lines past the bottom are left out.
  static void draw(std::string_view lines);

  /// Until a key, a resize, input on `fd` or the timeout. False once the user wants to leave.
  [[nodiscard]] static bool wait(int fd, std::chrono::milliseconds timeout);

 private:
  termios before_{};
};

}  // namespace reprise
