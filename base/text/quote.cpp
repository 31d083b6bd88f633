#include "base/text/quote.hpp"

#include <algorithm>
#include <array>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"

namespace reprise {
namespace {

/// The start of `rest` in lower case, without a closing tag's slash and blanks.
std::string tag_name_in(std::string_view rest) {
  constexpr std::size_t longest_name = 24;
  return ascii_lower(
      rest.substr(std::min(rest.size(), rest.find_first_not_of("/ \t\r\n")), longest_name));
}

bool is_closing(std::string_view rest) {
  const std::size_t slash = rest.find_first_not_of(" \t\r\n");
  return slash != std::string_view::npos && rest[slash] == '/';
}

bool names_hosts_wrapper(std::string_view name) {
  return any_in("system- system_ hook_context session_context untrusted_context inline-attachment",
                [&](std::string_view start) { return name.starts_with(start); });
}

bool is_speakers_tag(std::string_view rest) {
  if (!is_closing(rest) && is_blank(rest.substr(0, 1))) return false;  // "a < user_count"
  const std::string name = tag_name_in(rest);
  return names_hosts_wrapper(name) ||
         std::ranges::any_of(
             std::array{"system>", "user-", "user_", "user>", "human>", "assistant>", "pin>",
                        "pin ", "skill ", "skill>", "command-", "task-", "state_snapshot",
                        "function_results", "tool_result", "tool_response"},
             [&](const char* start) { return name.starts_with(start); });
}

}  // namespace

std::string as_quote(std::string_view text, std::string_view margin) {
  std::string lines(margin);
  while (!text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    if (letter == '<' && is_speakers_tag(text)) {
      lines += "&lt;";
    } else {
      lines += letter;
    }
    if (letter == '\n') lines += margin;
  }
  return lines;
}

bool closes_hosts_wrapper(std::string_view rest) {
  return is_closing(rest) && names_hosts_wrapper(tag_name_in(rest));
}

}  // namespace reprise
