#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "base/text/lines.hpp"

namespace reprise {

/// One line on standard error, which is the journal under systemd.
inline void log_line(std::string_view message) {
  static_cast<void>(std::fputs(("reprised: " + one_line(message) + "\n").c_str(), stderr));
}

}  // namespace reprise
