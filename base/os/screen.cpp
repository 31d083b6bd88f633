#include "base/os/screen.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <string>

#include "base/os/stdio.hpp"
#include "base/os/terminal.hpp"
#include "base/text/lines.hpp"

namespace reprise {
namespace {

volatile std::sig_atomic_t told_to_leave = 0;

/// Any signal with a handler ends a `poll`, which is all that a resize needs.
extern "C" void on_screen_signal(int signal) {
  if (signal != SIGWINCH) told_to_leave = 1;
}

}  // namespace

Screen::Screen() {
  if (::isatty(STDOUT_FILENO) == 0 || ::tcgetattr(STDIN_FILENO, &before_) != 0) {
    throw std::runtime_error("watch needs a terminal; a program can call events.subscribe");
  }
  for (const int signal : {SIGWINCH, SIGINT, SIGTERM, SIGHUP})
    static_cast<void>(std::signal(signal, on_screen_signal));
  // Without ISIG, Ctrl-Z cannot leave the shell with this screen.
  termios keys = before_;
  keys.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ISIG);
  keys.c_cc[VMIN] = 1;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &keys);
  write_output("\x1B[?1049h\x1B[?25l\x1B[?7l");  // Other screen; no cursor or wrapping.
}

Screen::~Screen() {
  write_output("\x1B[?7h\x1B[?25h\x1B[?1049l");
  ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &before_);
}

std::size_t Screen::rows() {
  const std::size_t rows = terminal_size().value_or(TerminalSize{}).rows;
  return rows > 0 ? rows : 24;
}

void Screen::draw(std::string_view lines) {
  std::string frame;
  for (std::size_t row = 1, last = rows(); row <= last; ++row) {
    frame.append("\x1B[").append(std::to_string(row)).append(";1H\x1B[K").append(take_line(lines));
  }
  write_output(frame);
}

bool Screen::wait(int fd, std::chrono::milliseconds timeout) {
  std::array<pollfd, 2> inputs{
      {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = fd, .events = POLLIN}}};
  if (told_to_leave == 0 &&
      ::poll(inputs.data(), inputs.size(), static_cast<int>(timeout.count())) > 0 &&
      inputs[0].revents != 0) {
    char key = 0;
    constexpr std::string_view leaving_keys = "qQ\x03\x04";  // With Ctrl-C and Ctrl-D.
    if (::read(STDIN_FILENO, &key, 1) <= 0 || leaving_keys.find(key) != std::string_view::npos)
      return false;
  }
  return told_to_leave == 0;
}

}  // namespace reprise
