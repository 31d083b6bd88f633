#include "base/text/quote.hpp"

#include <algorithm>
#include <array>

#include "base/text/lines.hpp"

namespace reprise {
namespace {

/// Writes `&lt;` for each `<` that `is_forbidden` by the words after it, which are in lower case.
std::string without_tags(std::string_view text, bool (*is_forbidden)(std::string_view)) {
  constexpr std::size_t longest_name = 24;
  std::string escaped;
  for (std::size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<')) {
    escaped.append(text.substr(0, at));
    text.remove_prefix(at + 1);
    escaped.append(is_forbidden(ascii_lower(text.substr(0, longest_name))) ? "&lt;" : "<");
  }
  return escaped.append(text);
}

bool is_speakers_tag(std::string_view rest) {
  if (rest.starts_with('/')) rest = trim(rest.substr(1));
  return std::ranges::any_of(
      std::array{"system-", "system>", "user-", "user_", "user>", "human>", "assistant>", "pin>",
                 "pin ", "skill ", "skill>", "command-", "task-", "state_snapshot", "hook_context",
                 "function_results", "tool_result", "tool_response"},
      [&](const char* start) { return rest.starts_with(start); });
}

}  // namespace

std::string as_quote(std::string_view text, std::string_view margin) {
  std::string lines(margin);
  for (const char letter : without_tags(text, is_speakers_tag)) {
    lines += letter;
    if (letter == '\n') lines += margin;
  }
  return lines;
}

std::string within_hosts_tag(std::string_view text) {
  return without_tags(text, [](std::string_view rest) {
    return rest.starts_with("/system-reminder") || rest.starts_with("/hook_context");
  });
}

}  // namespace reprise
