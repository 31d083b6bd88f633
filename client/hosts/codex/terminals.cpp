#include "client/hosts/codex/terminals.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

bool uses_shared_server(const HostTerminal& terminal) {
  return std::ranges::none_of(terminal.arguments, [](const std::string& word) {
    return is_one_of(word, "--no-daemon --remote exec e review app-server sandbox");
  });
}

/// A thread's id is a UUID of version 7, which begins with the time.
Timestamp start_of_thread(std::string id) {
  constexpr std::size_t digits = 12;
  std::erase(id, '-');
  return parse_count(id.substr(0, digits), 16).value_or(0);
}

}  // namespace

bool has_terminal_that_is_off(const HookEvent& event) {
  return std::ranges::any_of(event.terminals, [](const HostTerminal& each) {
    return each.is_switched_off && uses_shared_server(each);
  });
}

bool is_in_terminal_that_is_off(const HookEvent& event) {
  if (!has_terminal_that_is_off(event)) return false;
  const json::value input = parse_row(event.input);
  const std::string thread(text_of(member(input, "session_id")));
  const auto rank = [&thread](const HostTerminal& each) {
    return std::tuple(std::ranges::count(each.arguments, thread) > 0,
                      each.began <= start_of_thread(thread), each.began);
  };
  const HostTerminal* own = nullptr;
  for (const HostTerminal& each : event.terminals) {
    // A hook runs in its session's folder.
    if (each.directory != event.directory || !uses_shared_server(each)) continue;
    if (own == nullptr || rank(each) > rank(*own)) own = &each;
  }
  return own != nullptr && own->is_switched_off;
}

}  // namespace reprise::hosts::codex
