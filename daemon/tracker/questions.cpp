#include "daemon/tracker/questions.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "base/secrets/mask.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/question_marks.hpp"
#include "base/text/tokens.hpp"
#include "daemon/session/task.hpp"
#include "proto/user_words.hpp"

namespace reprise {
namespace {

// All of these are weights.
constexpr std::int64_t whole_message = 500;
constexpr std::int64_t heaviest_end = 320;
constexpr std::int64_t heaviest_choice = 110;
constexpr std::int64_t bare_reply = 24;
constexpr std::int64_t short_reply = 100;

/// As "2. Use a queue", "b) Wait" and "### Option B: a queue" do.
bool begins_choice(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of("#*-|( ")));
  const std::string_view label = line.substr(0, line.find_first_of(".):|*、"));
  const std::string_view last = trim(label).substr(trim(label).rfind(' ') + 1);
  return label != line && std::ranges::count(trim(label), ' ') <= 1 && !last.empty() &&
         (last.size() == 1 || parse_count(last) < 100) && (last.size() == 1 || parse_count(last));
}

/// Whether `reply` has a digit on its own that is the number of one of the choices in `closing`.
bool names_choice(std::string_view reply, std::string_view closing) {
  std::string words(reply);
  std::ranges::replace_if(words, [](unsigned char it) { return std::isalnum(it) == 0; }, ' ');
  while (!closing.empty()) {
    const std::string_view line = take_line(closing);
    const std::size_t digit = line.substr(0, line.find_first_of(".):")).find_first_of("123456789");
    if (begins_choice(line) && digit != std::string_view::npos &&
        is_one_of(line.substr(digit, 1), words))
      return true;
  }
  return false;
}

/// As "yes, and then..." does: its first clause is too short to say anything alone.
bool begins_as_reply(std::string_view reply) {
  constexpr std::int64_t short_clause = 16;
  for (const char* mark : {", ", ". ", "! ", " - ", "\n", "，", "、", "。", "،"})
    reply = reply.substr(0, reply.find(mark));
  return weight_of(reply) <= short_clause && !asks(reply);
}

}  // namespace

std::string closing_words(std::string_view message) {
  constexpr std::size_t most_choices = 8;
  std::string text = mask_text(without_controls(trim(message)));
  if (weight_of(text) <= whole_message) return text;
  std::vector<std::string_view> lines;
  for (std::string_view rest = text; !rest.empty();) lines.push_back(trim(take_line(rest)));
  std::erase(lines, "");
  // The question may come before its choices, or before a last remark.
  const auto is_near_end = [&](const auto& line) {
    return line - lines.rbegin() <= std::ptrdiff_t{most_choices};
  };
  auto question = std::ranges::find_if(lines.rbegin(), lines.rend(), asks);
  if (question == lines.rend() || !is_near_end(question)) question = lines.rbegin();

  std::vector<std::string> kept;
  for (const std::string_view& line : lines) {
    if (&line == &*question) {
      kept.push_back(without_middle(line, heaviest_end, " [...] "));
    } else if (begins_choice(line) || &line > &*question) {
      kept.push_back(clipped_line(line, heaviest_choice));
    }
  }
  keep_last(kept, most_choices + 1);
  std::string part = "[...]";
  for (const std::string& line : kept) part.append("\n").append(line);
  return part;
}

std::optional<std::string> answered_by(std::string_view reply, std::string_view closing) {
  reply = trim(reply);
  if (closing.empty() || reply.starts_with('/') || pin_request_in(reply)) return std::nullopt;
  const bool is_short = weight_of(reply) <= short_reply && !asks(reply);
  if (names_choice(prefix_within(reply, short_reply), closing) ||
      (asks(closing) && (is_short || begins_as_reply(reply))))
    return std::string(closing);
  if (!is_short || weight_of(reply) > bare_reply) return std::nullopt;
  // With no question, an offer or a list of choices is at the end.
  return weight_of(closing) <= whole_message
             ? std::string(closing)
             : "[...]" + std::string(closing.substr(std::min(closing.size(), closing.rfind('\n'))));
}

}  // namespace reprise
