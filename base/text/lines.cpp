#include "base/text/lines.hpp"

#include <algorithm>
#include <charconv>

#include "base/text/utf8.hpp"

namespace reprise {

std::string one_line(std::string_view text) {
  std::string line;
  line.reserve(text.size());
  bool gap = false;
  for_each_code_point(text, [&](CodePoint point, std::string_view) {
    const char32_t value = point.value;
    if (value == ' ' || is_control(value) || value == 0x2028 || value == 0x2029) {
      gap = !line.empty();
      return;
    }
    if (gap) line += ' ';
    gap = false;
    append_utf8(line, value);
  });
  return line;
}

std::string with_line_feeds(std::string text) {
  if (text.find('\r') == std::string::npos) return text;
  std::string converted;
  converted.reserve(text.size());
  char previous = '\0';
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') converted += letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  return converted;
}

bool is_blank(std::string_view text) {
  static constexpr std::u32string_view invisible = U" \u00A0\u200B\u2028\u2029\u3000\uFEFF";
  bool blank = true;
  for_each_code_point(text, [&](CodePoint point, std::string_view) {
    blank = blank &&
            (is_control(point.value) || invisible.find(point.value) != std::u32string_view::npos);
  });
  return blank;
}

std::string ascii_lower(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::optional<std::int64_t> parse_count(std::string_view digits, int base) {
  std::int64_t count = 0;
  const auto [stop, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), count, base);
  if (error != std::errc{} || stop != digits.data() + digits.size() || count < 0)
    return std::nullopt;
  return count;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\n\r\f\v";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

}  // namespace reprise
