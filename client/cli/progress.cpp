#include "client/cli/progress.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "base/os/terminal.hpp"

namespace reprise {

Progress::~Progress() {
  if (is_shown_) static_cast<void>(std::fputs("\r\x1b[K", stderr));
}

void Progress::show(double share) {
  constexpr std::chrono::milliseconds between_updates{100};
  if (Clock::now() < due_ || !shows_progress()) return;
  due_ = Clock::now() + between_updates;
  is_shown_ = true;
  const int percent = std::clamp(static_cast<int>(share * 100), 0, 99);
  static_cast<void>(std::fputs(fmt::format("\r{}... {:2}%", doing_, percent).c_str(), stderr));
}

}  // namespace reprise
