#include "client/cli/format.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "config/host_profile.hpp"

namespace reprise {

std::string duration(std::int64_t seconds) {
  constexpr std::int64_t minute = 60;
  constexpr std::int64_t hour = 60 * minute;
  constexpr std::int64_t day = 24 * hour;
  if (seconds < minute) return fmt::format("{}s", seconds);
  if (seconds < hour) return fmt::format("{}m", seconds / minute);
  if (seconds < day) return fmt::format("{}h", seconds / hour);
  return fmt::format("{}d", seconds / day);
}

std::string ago(Timestamp then, Timestamp now) {
  const std::int64_t seconds = (now - then) / 1000;
  return seconds < 5 ? "just now" : duration(seconds) + " ago";
}

std::string short_path(const std::string& path) {
  const std::string home = (home_folder() / "").string();
  if (home == "/" || !(path + "/").starts_with(home)) return path;
  return "~" + path.substr(home.size() - 1);
}

std::int64_t capacity_of(const SessionInfo& session) {
  if (session.context_window) return *session.context_window;
  if (session.compacts_at) return *session.compacts_at;
  return session.usage.context_tokens.value_or(0) <= session.limit ? session.limit : 0;
}

std::string fill_in_words(std::int64_t used, std::int64_t capacity) {
  return capacity > 0 ? fmt::format("{}% full", used * 100 / capacity) : rounded(used) + " tokens";
}

Cell fill_bar(std::optional<std::int64_t> used, std::int64_t capacity) {
  constexpr std::int64_t cells = 10;
  if (!used || capacity <= 0) return {fmt::format("[{:-<{}}]    ?", "", cells), Tone::faint};
  const std::int64_t percent = *used * 100 / capacity;
  const std::string filled(static_cast<std::size_t>(std::min(cells, (percent + 5) / 10)), '#');
  Tone tone = Tone::good;
  if (percent >= 70) tone = Tone::warning;
  if (percent >= 90) tone = Tone::bad;
  return {fmt::format("[{:-<{}}] {:>3}%", filled, cells, percent), tone};
}

std::string sparkline(std::span<const ContextSize> sizes) {
  constexpr std::int64_t most_bars = 50;
  constexpr char32_t lowest_bar = U'▁';  // The next seven code points rise from it.
  std::int64_t peak = 1;
  for (const ContextSize& size : sizes) peak = std::max(peak, size.tokens);
  const std::int64_t per_bar = (std::ssize(sizes) + most_bars - 1) / most_bars;

  std::string line;
  for (auto size = sizes.begin(); size != sizes.end();) {
    if (size != sizes.begin() && size->epoch != std::prev(size)->epoch) line += '|';
    const auto first = size;
    std::int64_t largest = 0;
    for (; size != sizes.end() && size->epoch == first->epoch && size - first < per_bar; ++size) {
      largest = std::max(largest, size->tokens);
    }
    append_utf8(line, lowest_bar + static_cast<char32_t>(largest * 7 / peak));
  }
  return line;
}

Timestamp parse_since(const std::string& written, Timestamp now) {
  static const std::map<char, std::int64_t> hours{{'h', 1}, {'d', 24}, {'w', 24 * 7}};
  const std::string text = ascii_lower(trim(written));
  if (const auto day = start_of_local_day(text == "today" ? local_day(now) : text)) return *day;
  const auto unit = hours.find(text.empty() ? ' ' : text.back());
  const std::optional<std::int64_t> count = parse_count(text.substr(0, text.size() - 1));
  if (unit == hours.end() || !count) {
    throw std::runtime_error(
        fmt::format("--since takes a day such as 2026-01-31, today, or a span such as 12h, 7d or "
                    "4w, not \"{}\"",
                    written));
  }
  constexpr std::int64_t hour = 3'600'000;
  return now - (std::min(*count, now / hour / unit->second) * unit->second * hour);
}

}  // namespace reprise
