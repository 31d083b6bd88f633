#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace reprise {

/// Whether `text` has a question mark, of any script.
inline bool asks(std::string_view text) {
  return std::ranges::any_of(std::array{"?", "？", "؟", "\u037E", "՞"}, [&](const char* mark) {
    return text.find(mark) != std::string_view::npos;
  });
}

}  // namespace reprise
