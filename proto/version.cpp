#include "proto/version.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/text/lines.hpp"

namespace reprise {
namespace {

std::optional<std::array<std::int64_t, 3>> numbers_of(std::string_view text) {
  if (text.size() > 32 || std::ranges::count(text, '.') != 2) return std::nullopt;
  std::array<std::int64_t, 3> numbers{};
  for (std::int64_t& number : numbers) {
    const std::optional<std::int64_t> parsed = parse_count(text.substr(0, text.find('.')));
    if (!parsed) return std::nullopt;
    number = *parsed;
    text.remove_prefix(text.find('.') + 1);
  }
  return numbers;
}

}  // namespace

std::string_view version() {
  // An array, as a linker may store a literal such as "3.0" in the end of "0.3.0", and the tests
  // make other versions by changing these bytes.
  static constexpr auto text = std::to_array(REPRISE_VERSION);
  return {text.data(), text.size() - 1};
}

bool is_newer(std::string_view one, std::string_view other) {
  const auto ones = numbers_of(one);
  const auto others = numbers_of(other);
  return ones && others && *ones > *others;
}

}  // namespace reprise
