#include "base/text/excerpts.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"
#include "base/text/utf8.hpp"

namespace reprise {
namespace {

std::string_view suffix_within(std::string_view text, std::int64_t weight) {
  const std::string_view before = prefix_within(text, weight_of(text) - weight);
  text.remove_prefix(before.size());
  while (weight_of(text) > weight && !text.empty()) text.remove_prefix(first_code_point(text).size);
  return text;
}

}  // namespace

std::string without_middle(std::string_view text, std::int64_t weight, std::string_view mark) {
  if (weight_of(text) <= weight) return std::string(text);
  const std::int64_t room = std::max<std::int64_t>(0, weight - weight_of(mark));
  return std::string(prefix_within(text, room - (room / 3)))
      .append(mark)
      .append(suffix_within(text, room / 3));
}

std::string without_controls(std::string_view text) {
  const std::string lines = with_line_feeds(repair_utf8(std::string(text)));
  std::string plain;
  plain.reserve(lines.size());
  for (std::string_view rest = lines; !rest.empty();) {
    const CodePoint point = first_code_point(rest);
    std::size_t size = point.size;
    if (rest.starts_with("\x1B[")) {
      size = std::min(rest.size() - 1, rest.find_first_not_of("0123456789;:?", 2)) + 1;
      if (!is_valid_utf8(rest.substr(0, size))) --size;
    } else if (!is_control(point.value) || point.value == '\n' || point.value == '\t') {
      plain.append(rest.substr(0, size));
    }
    rest.remove_prefix(size);
  }
  return plain;
}

bool holds_word(std::string_view text, std::string_view word) {
  const std::string lower = ascii_lower(text);
  const std::string wanted = ascii_lower(word);
  const auto is_letter = [&](std::size_t at) {
    return at < lower.size() && lower[at] >= 'a' && lower[at] <= 'z';
  };
  for (std::size_t at = lower.find(wanted); at != std::string::npos;
       at = lower.find(wanted, at + 1)) {
    if (!is_letter(at - 1) && !is_letter(at + wanted.size())) return true;
  }
  return false;
}

}  // namespace reprise
