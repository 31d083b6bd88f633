#include "client/hosts/lectic/conversation.hpp"

#include <algorithm>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"

namespace reprise::hosts::lectic {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view margin = "┆";
constexpr std::string_view escaped_bracket = "<│";

/// Only where it is beyond doubt: a reset that is imagined would keep all before it out of a
/// summary.
bool has_reset_directive(std::string_view line) {
  if (line.starts_with("    ") || line.find_first_of("\t<>") != npos) return false;
  const std::string lowered = " " + ascii_lower(line);
  const std::size_t at = lowered.rfind(" :reset[]");
  // Code or brackets would have to close after it.
  return at != npos && lowered.find_first_of("`]", at + 9) == npos;
}

class ConversationReader {
 public:
  ConversationReader(std::string_view text, std::string_view interlocutor)
      : text_(text), interlocutor_(interlocutor) {}

  Document run() && {
    std::string_view rest = text_;
    skip_header(rest);
    result_.context = rest;
    result_.opening = text_;
    while (!rest.empty()) {
      const std::string_view from_here = rest;
      const std::string_view line = take_line(rest);
      const bool was_in_block = speaker_.has_value();
      if (speaker_) {
        read_in_block(line, from_here);
      } else {
        read_user_line(line, from_here);
      }
      if (was_in_block == speaker_.has_value()) add_to_passage(line);
      if (was_in_block && !speaker_) is_in_passage_ = false;
    }
    return std::move(result_);
  }

 private:
  void skip_header(std::string_view& rest) {
    if (rest.starts_with("\uFEFF")) rest.remove_prefix(3);
    std::string_view lines = rest;
    if (trim(take_line(lines)) != "---") return;
    for (const std::string_view header = lines; !lines.empty();) {
      const std::size_t size = header.size() - lines.size();
      const std::string_view line = take_line(lines);
      if (!line.starts_with("---") && !line.starts_with("...")) continue;
      result_.header = header.substr(0, size);
      rest = lines;
      return;
    }
  }

  void add_to_passage(std::string_view line) {
    if (trim(line).empty()) return;
    if (!std::exchange(is_in_passage_, true)) result_.passages.push_back({line, true});
    std::string_view& text = result_.passages.back().text;
    text = {text.begin(), line.end()};
  }

  void read_user_line(std::string_view line, std::string_view from_here) {
    const std::string_view words = trim(line);
    if (words.empty()) return;
    // A reset takes effect once its message is no longer the last. The answer to it stays.
    result_.context = std::exchange(after_reset_, std::nullopt).value_or(result_.context);
    result_.answer = {};
    result_.summary_requested = false;

    if (!fence_.empty()) {
      if (fence_ == "-->" ? words.find(fence_) != npos : words.starts_with(fence_)) fence_ = {};
    } else if (words.starts_with("<!--") && words.find("-->") == npos) {
      fence_ = "-->";
    } else if (words.starts_with("```") || words.starts_with("~~~")) {
      fence_ = words.substr(0, words.find_first_not_of(words.front()));
    } else if (words.starts_with(":::") && words.find_first_not_of(':') != npos) {
      speaker_ = trim(words.substr(words.find_first_not_of(':')));
      result_.answer = from_here;
      result_.opening = result_.opening.substr(0, text_.size() - from_here.size());
      if (std::exchange(reset_waiting_, false)) after_reset_ = from_here;
      result_.passages.push_back({.text = line.substr(line.size()),
                                  .is_own = interlocutor_.empty() || speaker_ == interlocutor_,
                                  .answers_reset = after_reset_.has_value()});
      is_in_passage_ = true;
    } else if (has_reset_directive(line)) {
      reset_waiting_ = true;
    }
  }

  void read_in_block(std::string_view line, std::string_view from_here) {
    if (line.starts_with(":::") && trim(line).find_first_not_of(':') == npos) speaker_.reset();
    if (!line.starts_with("<inline-attachment ")) return;
    if (const auto id = between(line, " session=\"", "\""))
      result_.session = repair_utf8(std::string(*id));
    if (line.find(" summarize=\"") != npos) result_.summary_requested = true;
    if (line.find(" reset=\"") != npos && result_.passages.back().is_own) {
      result_.context = from_here;
      result_.summary_requested = false;
      if (after_reset_) after_reset_ = from_here;
    }
  }

  std::string_view text_;
  std::string_view interlocutor_;
  Document result_;
  std::optional<std::string_view> speaker_;
  std::string_view fence_;
  bool is_in_passage_ = false;
  bool reset_waiting_ = false;
  std::optional<std::string_view> after_reset_;
};

}  // namespace

Document read_conversation(std::string_view text, std::string_view interlocutor) {
  return ConversationReader(text, interlocutor).run();
}

std::optional<std::string_view> between(std::string_view text, std::string_view before,
                                        std::string_view after) {
  const std::size_t start = text.find(before);
  if (start == npos) return std::nullopt;
  text.remove_prefix(start + before.size());
  const std::size_t end = text.find(after);
  if (end == npos) return std::nullopt;
  return text.substr(0, end);
}

std::string unescaped(std::string_view part) {
  std::string text;
  text.reserve(part.size() + 1);
  while (!part.empty()) {
    std::string_view line = take_line(part);
    if (line.starts_with(margin)) {
      line.remove_prefix(margin.size());
      for (std::size_t at = 0; (at = line.find(escaped_bracket)) != npos;) {
        text.append(line.substr(0, at + 1));
        line.remove_prefix(at + escaped_bracket.size());
      }
    }
    text.append(line).append("\n");
  }
  return text;
}

}  // namespace reprise::hosts::lectic
