#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace reprise {

/// Milliseconds since 1970 in UTC: every time on the wire and in the database.
using Timestamp = std::int64_t;

using Deadline = std::chrono::steady_clock::time_point;

inline Timestamp current_time() {
  const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_1970).count();
}

/// Reads a time such as "2026-01-31T23:59:59.999Z".
std::optional<Timestamp> parse_time(std::string_view text);

/// "2026-01-31", in the user's time zone.
std::string local_day(Timestamp time);

/// When such a day begins. Nothing if there is no such day.
std::optional<Timestamp> start_of_local_day(const std::string& day);

}  // namespace reprise
