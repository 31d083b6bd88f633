#include "base/os/clock.hpp"

#include <ctime>
#include <string>

#include <fmt/core.h>

#include "base/text/lines.hpp"

namespace reprise {

std::optional<Timestamp> parse_time(std::string_view text) {
  const std::string terminated(text);
  std::tm fields{};
  const char* rest = ::strptime(terminated.c_str(), "%Y-%m-%dT%H:%M:%S.", &fields);
  if (rest == nullptr) return std::nullopt;
  // Not timegm, which loads the local time zone.
  namespace chrono = std::chrono;
  const chrono::sys_days day =
      chrono::year(fields.tm_year + 1900) / (fields.tm_mon + 1) / fields.tm_mday;
  const chrono::milliseconds time = day.time_since_epoch() + chrono::hours(fields.tm_hour) +
                                    chrono::minutes(fields.tm_min) + chrono::seconds(fields.tm_sec);
  return time.count() + parse_count(std::string_view(rest).substr(0, 3)).value_or(0);
}

std::string local_day(Timestamp time) {
  const std::time_t seconds = time / 1000;
  std::tm fields{};
  ::localtime_r(&seconds, &fields);
  return fmt::format("{:04}-{:02}-{:02}", fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday);
}

std::optional<Timestamp> start_of_local_day(const std::string& day) {
  std::tm fields{.tm_isdst = -1};
  if (::strptime(day.c_str(), "%Y-%m-%d", &fields) == nullptr) return std::nullopt;
  const Timestamp start = Timestamp{std::mktime(&fields)} * 1000;
  return local_day(start) == day ? std::optional(start) : std::nullopt;
}

}  // namespace reprise
