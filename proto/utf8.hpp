// UTF-8 primitives. Text inside Reprise is valid UTF-8; it is made so where it enters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace reprise {

inline constexpr char32_t replacement_character = 0xFFFD;

struct CodePoint {
  char32_t value = replacement_character;
  std::size_t size = 1;  ///< Bytes taken from the text.
  bool valid = false;
};

/// Decodes the start of `text`, which is not empty. An ill-formed sequence takes one byte.
CodePoint first_code_point(std::string_view text);

/// Calls `visit(code_point, bytes)` for each code point of `text`.
template <class Visitor>
void for_each_code_point(std::string_view text, const Visitor& visit) {
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    visit(point, text.substr(0, point.size));
    text.remove_prefix(point.size);
  }
}

void append_utf8(std::string& out, char32_t value);

bool is_valid_utf8(std::string_view text);

/// The length that JavaScript would give, which is how hosts written in it count characters.
std::int64_t utf16_length(std::string_view text);

/// Replaces each ill-formed byte with U+FFFD.
std::string repair_utf8(std::string text);

constexpr bool is_high_surrogate(char32_t value) {
  return value >= 0xD800 && value <= 0xDBFF;
}
constexpr bool is_low_surrogate(char32_t value) {
  return value >= 0xDC00 && value <= 0xDFFF;
}

/// True for the C0 and C1 controls and DEL.
constexpr bool is_control(char32_t value) {
  return value < 0x20 || (value >= 0x7F && value < 0xA0);
}

/// Puts `text` on one line: runs of blanks, controls and line separators become one space.
std::string one_line(std::string_view text);

/// Turns each CRLF and each bare carriage return into a line feed.
std::string with_line_feeds(std::string text);

/// Whether `text` has nothing to read.
bool is_blank(std::string_view text);

/// Lowers A to Z, whatever the locale.
std::string ascii_lower(std::string_view text);

/// The value of `digits` if that is all that it holds, and it fits.
std::optional<std::int64_t> parse_count(std::string_view digits, int base = 10);

/// Removes the first line from `text`, and returns it without its line feed.
std::string_view take_line(std::string_view& text);

/// Removes ASCII white space from both ends.
std::string_view trim(std::string_view text);

}  // namespace reprise
