// Text inside Reprise is valid UTF-8. It is made so where it enters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

inline constexpr char32_t replacement_character = 0xFFFD;
inline constexpr std::string_view byte_order_mark = "\uFEFF";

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

/// The nearest place between two characters, or at an end of `text`. That may be `at` itself.
std::size_t boundary_before(std::string_view text, std::size_t at);
std::size_t boundary_after(std::string_view text, std::size_t at);

void append_utf8(std::string& out, char32_t value);

bool is_valid_utf8(std::string_view text);

/// Replaces each ill-formed byte with U+FFFD.
std::string repair_utf8(std::string text);

/// The length that JavaScript would give, which is how hosts written in it count characters.
std::int64_t utf16_length(std::string_view text);

/// True for the C0 and C1 controls and DEL.
constexpr bool is_control(char32_t value) {
  return value < 0x20 || (value >= 0x7F && value < 0xA0);
}

}  // namespace reprise
