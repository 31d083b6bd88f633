#include "base/text/tokens.hpp"

#include <algorithm>

namespace reprise {
namespace {

/// A character's whole weight is on its first byte.
constexpr std::int64_t weight_of_byte(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  if (byte < 0x80) return 1;
  if (byte < 0xC0) return 0;
  if (byte < 0xE0) return 2;
  return byte < 0xF0 ? 5 : 8;
}

}  // namespace

std::int64_t weight_of(std::string_view text) {
  // Most text is ASCII, which the compiler tests for many bytes at once.
  unsigned char all = 0;
  for (const char letter : text) all |= static_cast<unsigned char>(letter);
  if (all < 0x80) return std::ssize(text);

  std::int64_t weight = 0;
  for (const char letter : text) weight += weight_of_byte(letter);
  return weight;
}

std::int64_t estimate_tokens(std::string_view text) {
  return (weight_of(text) + weight_per_token - 1) / weight_per_token;
}

std::string_view prefix_within(std::string_view text, std::int64_t weight) {
  // Most text is ASCII, whose length is its weight.
  std::size_t size =
      std::min(text.size(), static_cast<std::size_t>(std::max<std::int64_t>(weight, 0)));
  const std::int64_t start = weight_of(text.substr(0, size));
  if (start > weight) size = 0;
  for (weight -= size > 0 ? start : 0; size < text.size(); ++size) {
    weight -= weight_of_byte(text[size]);
    if (weight < 0) return text.substr(0, size);
  }
  return text;
}

}  // namespace reprise
