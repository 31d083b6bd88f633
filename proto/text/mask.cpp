#include "proto/text/mask.hpp"

#include <algorithm>

#include "proto/text/lines.hpp"
#include "proto/text/secrets_in_command.hpp"
#include "proto/text/secrets_in_text.hpp"
#include "proto/text/tokens.hpp"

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
  const CommandSecrets secrets = secrets_in_command(has_document ? line : examined);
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
  std::string masked;
  for (const std::string_view secret : secrets_in_text(text)) {
    const auto start = static_cast<std::size_t>(secret.data() - text.data());
    masked.append(text.substr(0, start)).append(stars);
    text.remove_prefix(start + secret.size());
  }
  return masked.append(text);
}

}  // namespace reprise
