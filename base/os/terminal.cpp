#include "base/os/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <clocale>
#include <cwchar>

#include "base/os/platform.hpp"

namespace reprise {

std::optional<TerminalSize> terminal_size() {
  if (::isatty(STDOUT_FILENO) == 0) return std::nullopt;
  winsize size{};
  ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return TerminalSize{.rows = size.ws_row, .columns = size.ws_col};
}

bool is_interactive() {
  return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0;
}

bool shows_progress() {
  return ::isatty(STDERR_FILENO) != 0;
}

std::size_t columns_of(char32_t value) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only the command line, which has one thread, calls this.
  [[maybe_unused]] static const char* const locale = std::setlocale(LC_CTYPE, utf8_locale());
  const int columns = ::wcwidth(static_cast<wchar_t>(value));
  return columns < 0 ? 1 : static_cast<std::size_t>(columns);
}

}  // namespace reprise
