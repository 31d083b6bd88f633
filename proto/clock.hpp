#pragma once

#include <chrono>
#include <cstdint>

namespace reprise {

/// Milliseconds since 1970 in UTC: every time on the wire and in the database.
using Timestamp = std::int64_t;

inline Timestamp current_time() {
  const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_1970).count();
}

}  // namespace reprise
