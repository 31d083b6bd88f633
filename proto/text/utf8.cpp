#include "proto/text/utf8.hpp"

#include <algorithm>
#include <iterator>

#include <boost/nowide/utf/utf.hpp>

namespace reprise {
namespace {

namespace utf = boost::nowide::utf;
using Utf8 = utf::utf_traits<char>;

constexpr auto is_beyond_ascii = [](char byte) { return static_cast<signed char>(byte) < 0; };

}  // namespace

CodePoint first_code_point(std::string_view text) {
  std::string_view::iterator next = text.begin();
  const utf::code_point value = Utf8::decode(next, text.end());
  if (value == utf::illegal || value == utf::incomplete) return {};
  return {.value = value, .size = static_cast<std::size_t>(next - text.begin()), .valid = true};
}

void append_utf8(std::string& out, char32_t value) {
  Utf8::encode(value, std::back_inserter(out));
}

bool is_valid_utf8(std::string_view text) {
  for (std::string_view::iterator next = text.begin(); next != text.end();) {
    next = std::find_if(next, text.end(), is_beyond_ascii);
    if (next == text.end()) break;
    const utf::code_point value = Utf8::decode(next, text.end());
    if (value == utf::illegal || value == utf::incomplete) return false;
  }
  return true;
}

std::string repair_utf8(std::string text) {
  if (is_valid_utf8(text)) return text;
  std::string repaired;
  for_each_code_point(
      text, [&](CodePoint point, std::string_view) { append_utf8(repaired, point.value); });
  return repaired;
}

std::int64_t utf16_length(std::string_view text) {
  if (std::ranges::none_of(text, is_beyond_ascii)) return std::ssize(text);
  std::int64_t length = 0;
  for_each_code_point(text, [&](CodePoint point, std::string_view) {
    length += utf::utf_traits<char16_t>::width(point.value);
  });
  return length;
}

}  // namespace reprise
