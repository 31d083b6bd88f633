#pragma once

#include <cstdint>
#include <string>

#include "proto/pin_methods.hpp"

namespace reprise {

struct Pin {
  std::int64_t id = 0;  ///< A pin that is replaced gets a new one, and so is issued again.
  PinInfo info;
  std::string real_path;  ///< Where its file was when it was pinned.
};

}  // namespace reprise
