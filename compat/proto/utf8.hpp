#pragma once

#include "proto/text/lines.hpp"
#include "proto/text/utf8.hpp"

namespace reprise {

constexpr bool is_high_surrogate(char32_t value) {
  return value >= 0xD800 && value <= 0xDBFF;
}
constexpr bool is_low_surrogate(char32_t value) {
  return value >= 0xDC00 && value <= 0xDFFF;
}

}  // namespace reprise
