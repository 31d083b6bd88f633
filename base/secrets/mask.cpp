#include "base/secrets/mask.hpp"

#include <algorithm>
#include <vector>

#include "base/secrets/secret_signs.hpp"
#include "base/secrets/secrets_in_command.hpp"
#include "base/secrets/secrets_in_text.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/tokens.hpp"

namespace reprise {
namespace {

constexpr std::string_view stars = "***";
constexpr std::string_view ellipsis = " ...";
constexpr std::int64_t heaviest_command = 200;
/// Far more than is kept, since the sign of a credential may come long after it.
constexpr std::int64_t heaviest_examined = 4000;

std::string marked_as_cut(std::string_view text) {
  const std::string_view kept = trim(prefix_within(text, heaviest_command - std::ssize(ellipsis)));
  return std::string(kept).append(kept.empty() ? trim(ellipsis) : ellipsis);
}

std::string masked_once(std::string_view command) {
  command = trim(command);
  // The mark of an earlier cut is no part of a value.
  const bool was_cut = command.ends_with(ellipsis);
  if (was_cut) command.remove_suffix(ellipsis.size());
  const std::string_view examined = prefix_within(command, heaviest_examined);
  const std::string_view line = examined.substr(0, examined.find('\n'));
  // Later lines may go on with the command, unless they are a here-document.
  const bool has_document = line.find("<<") != std::string_view::npos;
  const CommandSecrets secrets =
      secrets_in_command(has_document ? line : examined, TextKind::command);
  if (const std::size_t start = secrets.unlocated.value_or(line.size()); start < line.size())
    return marked_as_cut(one_line(line.substr(start, line.find(' ', start) - start)));

  std::string masked;
  bool is_hiding = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::size_t escaped = std::min(line.size() - 1, line.find_first_not_of('\\', at));
    const bool hides = secrets.hidden[at] || secrets.hidden[escaped];
    if (!hides) masked += line[at];
    if (hides && !is_hiding) masked += stars;
    is_hiding = hides;
  }
  masked = one_line(masked);
  const bool is_whole =
      !was_cut && line.size() == command.size() && weight_of(masked) <= heaviest_command;
  return is_whole ? masked : marked_as_cut(masked);
}

/// The lines and the spans of code in `text` that have a flag, a pipe or an assignment. Read as a
/// command, a sentence such as "set the token aside" would lose a word. Each is there from its
/// start, and from its last sentence's or its verb's, as in "Now run curl -u me:secret".
std::vector<std::string_view> possible_commands(std::string_view text) {
  std::vector<std::string_view> found;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of("\n`"));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    const std::string_view start = prefix_within(part, heaviest_examined);
    const std::size_t sign = std::min(start.find(" -"), start.find_first_of("|=<"));
    if (sign == std::string_view::npos) continue;
    found.push_back(start);
    std::size_t from = 0;
    for (const std::string_view lead : {": ", ". ", "$ ", "run ", "Run ", "with ", "use "}) {
      if (const std::size_t at = start.rfind(lead, sign); at != std::string_view::npos)
        from = std::max(from, at + lead.size());
    }
    if (from > 0) found.push_back(start.substr(from));
  }
  return found;
}

/// `text` without a leading "pin:" or "unpin:", which is a request to Reprise and names no PIN.
std::string_view without_request(std::string_view text) {
  text = trim(text);
  for (const std::string_view lead : {"pin:", "unpin:"}) {
    if (ascii_lower(text.substr(0, lead.size())) == lead) return trim(text.substr(lead.size()));
  }
  return text;
}

}  // namespace

std::string mask_command(std::string_view command) {
  // Cutting and tidying may show what a first pass could not see.
  std::string masked = masked_once(command);
  if (masked == command) return masked;
  for (int passes = 0; passes < 4; ++passes) {
    std::string again = masked_once(masked);
    if (again == masked) return masked;
    masked = std::move(again);
  }
  return marked_as_cut("");
}

std::string mask_text(std::string_view text) {
  return mask_part(text, 0, text.size());
}

std::string mask_part(std::string_view text, std::size_t from, std::size_t size) {
  std::vector<bool> hidden(text.size());
  const auto place_of = [&](std::string_view part) { return part.data() - text.data(); };
  const std::string_view prose = without_request(text);
  for (const std::string_view secret : secrets_in_text(prose, TextKind::prose))
    std::fill_n(hidden.begin() + place_of(secret), secret.size(), true);
  for (const std::string_view command : possible_commands(prose)) {
    const std::vector<bool> secrets = secrets_in_command(command, TextKind::prose).hidden;
    for (auto place = hidden.begin() + place_of(command); const bool is_secret : secrets) {
      if (is_secret) *place = true;
      ++place;
    }
  }
  std::string masked;
  for (std::size_t at = from; at < std::min(text.size(), from + size); ++at) {
    if (!hidden[at]) masked += text[at];
    if (hidden[at] && (at == from || !hidden[at - 1])) masked += stars;
  }
  return masked;
}

}  // namespace reprise
