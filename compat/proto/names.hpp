#pragma once

#include "proto/globs.hpp"
#include "proto/text/names.hpp"

namespace reprise {

inline std::string join(std::span<const std::string> names) {
  return comma_separated(names);
}

}  // namespace reprise
