#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "proto/pin_methods.hpp"

namespace reprise {

struct Pin {
  std::int64_t row = 0;  ///< In the store; 0 until it is there.
  /// A pin that is replaced gets a new one, and so is issued again. A fork's copy keeps it.
  std::int64_t id = 0;
  PinInfo info;
  std::string real_path;  ///< Where its file was when it was pinned.
};

/// That may apply to one session.
inline constexpr std::size_t most_pins = 100;

/// Without the repository's.
std::size_t count_own(const std::vector<Pin>& pins);

/// A name that replaces no other pin.
std::string made_up_name(const Pin& pin, const std::vector<Pin>& others);

}  // namespace reprise
