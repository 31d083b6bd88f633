#include "client/hosts/codex/terminals.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

bool uses_shared_server(const std::vector<std::string>& command) {
  return std::ranges::none_of(command, [](const std::string& word) {
    return is_one_of(word, "--no-daemon --remote exec e review app-server sandbox");
  });
}

/// A thread's id is a UUID of version 7, which begins with the time.
Timestamp start_of_thread(std::string id) {
  constexpr std::size_t digits = 12;
  std::erase(id, '-');
  return parse_count(id.substr(0, digits), 16).value_or(0);
}

/// A hook runs in its session's folder.
bool may_be_own(const HostTerminal& terminal, const HookEvent& event) {
  return terminal.directory == event.directory && uses_shared_server(terminal.arguments);
}

const HostTerminal* own_terminal(const HookEvent& event) {
  const json::value input = parse_row(event.input);
  const std::string thread(text_of(member(input, "session_id")));
  const auto rank = [&thread](const HostTerminal& each) {
    return std::tuple(std::ranges::count(each.arguments, thread) > 0,
                      each.began <= start_of_thread(thread), each.began);
  };
  const HostTerminal* own = nullptr;
  for (const HostTerminal& each : event.terminals) {
    if (may_be_own(each, event) && (own == nullptr || rank(each) > rank(*own))) own = &each;
  }
  return own;
}

}  // namespace

bool has_terminal_that_is_off(const HookEvent& event) {
  return std::ranges::any_of(event.terminals, [](const HostTerminal& each) {
    return is_switched_off(each.variables) && uses_shared_server(each.arguments);
  });
}

bool is_in_terminal_that_is_off(const HookEvent& event) {
  const HostTerminal* own = has_terminal_that_is_off(event) ? own_terminal(event) : nullptr;
  return own != nullptr && is_switched_off(own->variables);
}

std::optional<std::string> ticket_of_session(const HookEvent& event) {
  if (event.terminals.empty()) return ticket_in(event.variables);
  const auto fits = [&event](const HostTerminal& each) { return may_be_own(each, event); };
  if (std::ranges::count_if(event.terminals, fits) != 1) return std::nullopt;
  return ticket_in(std::ranges::find_if(event.terminals, fits)->variables);
}

void avoid_shared_server(std::vector<std::string>& command) {
  if (uses_shared_server(command)) command.insert(command.begin() + 1, "--no-daemon");
}

}  // namespace reprise::hosts::codex
