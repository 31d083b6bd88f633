#include "daemon/session/parts.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "base/secrets/mask.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "daemon/session/payload.hpp"
#include "proto/tags.hpp"

namespace reprise {
namespace {

constexpr std::int64_t separator_characters = 2;
constexpr std::int64_t number_characters = 20;  // ` part="12 of 12"` and two line ends
/// A part with less room than this is closed, and a line that would waste more is cut.
constexpr std::int64_t least_worth_using = 1000;

/// As the host will count it, at most.
std::int64_t length_when_sent(std::string_view text) {
  return utf16_length(text) + growth_of_masks(text);
}

/// The line end before the last message in `words` that is not whole, and before what it was about.
/// Parts may arrive in any order, and a reply must not follow another's question.
std::size_t before_open_message(std::string_view words) {
  constexpr std::size_t longest_question = 1500;
  const std::size_t closed = words.rfind(fmt::format("\n</{}>", tag::message));
  const std::size_t from = closed != std::string_view::npos ? closed + 1 : 1;
  const std::size_t start = std::min(words.find("\n<", from), words.find("\n(", from));
  return start < words.size() && words.size() - start < longest_question ? start
                                                                         : std::string_view::npos;
}

/// Removes from `text`, and returns, as much as has at most `characters`, but at least one.
std::string_view take_piece(std::string_view& text, std::int64_t characters, Kind kind) {
  std::size_t size = 0;
  while (size < text.size()) {
    const CodePoint point = first_code_point(text.substr(size));
    characters -= length_when_sent(text.substr(size, point.size));
    if (characters < 0 && size > 0) break;
    size += point.size;
  }
  if (kind == Kind::words && size < text.size())
    size = std::min(size, before_open_message(text.substr(0, size)));
  const std::size_t line_end = size < text.size() ? text.rfind('\n', size) : std::string_view::npos;
  const bool at_line_end =
      line_end <= size && std::cmp_less(size - line_end, least_worth_using) && line_end > 0;
  const std::string_view piece = text.substr(0, at_line_end ? line_end : size);
  text.remove_prefix(piece.size() + (at_line_end ? 1 : 0));
  return piece;
}

class Packer {
 public:
  Packer(std::int64_t most_characters, std::int64_t first_part)
      : most_(most_characters), part_(first_part), room_(most_characters) {}

  void add(const Injection& whole) {
    const std::int64_t length = length_when_sent(whole.text);
    // Starting a new part wastes what is left of this one, which is worth it for a short text.
    if (length > room_ && length <= most_ / 4) next_part();
    if (length > room_) return split(whole);
    packed_.push_back(whole);
    packed_.back().part = part_;
    room_ -= length + separator_characters;
  }

  std::vector<Injection> finish() && { return std::move(packed_); }

 private:
  void next_part() {
    ++part_;
    room_ = most_;
  }

  void split(const Injection& whole) {
    std::string_view content = whole.text;
    std::string_view opening;
    std::string_view closing;
    // Tags that would leave a piece too little room are cut like any other text.
    const std::size_t first_end = content.find('\n');
    const std::size_t last_end = content.rfind('\n');
    if (content.starts_with('<') && first_end < last_end &&
        std::cmp_less(first_end + content.size() - last_end, most_ / 2)) {
      opening = content.substr(0, first_end);
      closing = content.substr(last_end + 1);
      content = content.substr(first_end + 1, last_end - first_end - 1);
    }
    const std::int64_t framing = utf16_length(opening) + utf16_length(closing) + number_characters;

    std::vector<std::pair<std::int64_t, std::string_view>> pieces;
    while (!content.empty()) {
      if (!pieces.empty() || room_ - framing < least_worth_using) next_part();
      pieces.emplace_back(part_, take_piece(content, room_ - framing, whole.kind));
      room_ -= framing + length_when_sent(pieces.back().second) + separator_characters;
    }
    for (std::size_t number = 0; const auto& [part, piece] : pieces) {
      const std::string text =
          opening.empty()
              ? std::string(piece)
              : fmt::format("{} part=\"{} of {}\">\n{}\n{}", opening.substr(0, opening.size() - 1),
                            ++number, pieces.size(), piece, closing);
      packed_.push_back(
          make_injection(whole.kind, pieces.size() > 1 ? text : whole.text, whole.name));
      packed_.back().part = part;
      packed_.back().path = whole.path;
    }
  }

  std::int64_t most_;
  std::int64_t part_;
  std::int64_t room_;
  std::vector<Injection> packed_;
};

}  // namespace

std::vector<Injection> split_into_parts(const std::vector<Injection>& injections,
                                        std::int64_t most_characters, std::int64_t first_part) {
  Packer packer(most_characters, first_part);
  for (const Injection& injection : injections) packer.add(injection);
  return std::move(packer).finish();
}

}  // namespace reprise
