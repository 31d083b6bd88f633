#include "proto/utf8.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>

namespace reprise {

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {.value = lead, .size = 1, .valid = true};

  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return {};
  char32_t value = lead & (0x7FU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xC0U) != 0x80) return {};
    value = (value << 6U) | (byte & 0x3FU);
  }

  static constexpr std::array<char32_t, 5> smallest_of_size{0, 0, 0x80, 0x800, 0x10000};
  if (value < smallest_of_size.at(size) || value > 0x10FFFF) return {};
  if (is_high_surrogate(value) || is_low_surrogate(value)) return {};
  return {.value = value, .size = size, .valid = true};
}

void append_utf8(std::string& out, char32_t value) {
  if (value < 0x80) {
    out += static_cast<char>(value);
    return;
  }
  unsigned rest = 1;
  if (value >= 0x800) ++rest;
  if (value >= 0x10000) ++rest;
  out += static_cast<char>((0xFF80U >> rest) | (value >> (6 * rest)));
  while (rest-- > 0) out += static_cast<char>(0x80U | ((value >> (6 * rest)) & 0x3FU));
}

bool is_valid_utf8(std::string_view text) {
  while (!text.empty()) {
    // Nearly all text is ASCII, which can be skipped a word at a time.
    if (std::uint64_t word = 0; text.size() >= sizeof word) {
      std::memcpy(&word, text.data(), sizeof word);
      if ((word & 0x8080808080808080U) == 0) {
        text.remove_prefix(sizeof word);
        continue;
      }
    }
    const CodePoint point = first_code_point(text);
    if (!point.valid) return false;
    text.remove_prefix(point.size);
  }
  return true;
}

std::int64_t utf16_length(std::string_view text) {
  std::int64_t length = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if ((byte & 0xC0U) != 0x80) length += byte < 0xF0 ? 1 : 2;
  }
  return length;
}

std::string repair_utf8(std::string text) {
  if (is_valid_utf8(text)) return text;
  std::string repaired;
  for_each_code_point(
      text, [&](CodePoint point, std::string_view) { append_utf8(repaired, point.value); });
  return repaired;
}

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
