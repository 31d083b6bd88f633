#include "proto/os/clock.hpp"

#include <sys/timerfd.h>

#include <ctime>
#include <string>

#include "proto/text/lines.hpp"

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

UniqueFd make_timer() {
  return UniqueFd(::timerfd_create(CLOCK_BOOTTIME, TFD_NONBLOCK | TFD_CLOEXEC));
}

void start_timer(int timer, std::chrono::milliseconds pause) {
  using namespace std::chrono_literals;
  const std::chrono::nanoseconds rest = pause % 1s + 1ns;  // Zero would turn the timer off.
  const itimerspec due{.it_value = {.tv_sec = pause / 1s, .tv_nsec = rest.count()}};
  ::timerfd_settime(timer, 0, &due, nullptr);
}

void stop_timer(int timer) {
  const itimerspec never{};
  ::timerfd_settime(timer, 0, &never, nullptr);
}

}  // namespace reprise
