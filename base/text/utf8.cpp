#include "base/text/utf8.hpp"

#include <algorithm>
#include <iterator>

#include <boost/nowide/utf/utf.hpp>

namespace reprise {
namespace {

namespace utf = boost::nowide::utf;
using Utf8 = utf::utf_traits<char>;

/// With no early exit, the compiler looks at many bytes at once.
bool is_ascii(std::string_view text) {
  unsigned char all = 0;
  for (const char byte : text) all |= static_cast<unsigned char>(byte);
  return all < 0x80;
}

bool is_within_character(std::string_view text, std::size_t at) {
  return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U;
}

}  // namespace

CodePoint first_code_point(std::string_view text) {
  if (const auto byte = static_cast<unsigned char>(text.front()); byte < 0x80)
    return {.value = byte, .valid = true};
  std::string_view::iterator next = text.begin();
  const utf::code_point value = Utf8::decode(next, text.end());
  if (value == utf::illegal || value == utf::incomplete) return {};
  return {.value = value, .size = static_cast<std::size_t>(next - text.begin()), .valid = true};
}

std::size_t boundary_before(std::string_view text, std::size_t at) {
  while (at > 0 && is_within_character(text, at)) --at;
  return std::min(at, text.size());
}

std::size_t boundary_after(std::string_view text, std::size_t at) {
  while (is_within_character(text, at)) ++at;
  return std::min(at, text.size());
}

void append_utf8(std::string& out, char32_t value) {
  if (value < 0x80) return out.push_back(static_cast<char>(value));
  Utf8::encode(value, std::back_inserter(out));
}

bool is_valid_utf8(std::string_view text) {
  constexpr std::size_t block_size = 64;
  while (!text.empty()) {
    std::size_t checked =
        text.size() >= block_size && is_ascii(text.substr(0, block_size)) ? block_size : 0;
    // The last code point may end beyond the block.
    while (checked < std::min(block_size, text.size())) {
      const CodePoint point = first_code_point(text.substr(checked));
      if (!point.valid) return false;
      checked += point.size;
    }
    text.remove_prefix(checked);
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
  if (is_ascii(text)) return std::ssize(text);
  std::int64_t length = 0;
  for_each_code_point(text, [&](CodePoint point, std::string_view) {
    length += utf::utf_traits<char16_t>::width(point.value);
  });
  return length;
}

}  // namespace reprise
