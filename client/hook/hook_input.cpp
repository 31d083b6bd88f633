#include "client/hook/hook_input.hpp"

#include <utility>

#include "client/hook/stdio.hpp"
#include "proto/tokens.hpp"

namespace reprise::hook {

HookInput::HookInput(const Invocation& invocation)
    : value(parse_json(read_input())),
      event(
          optional_text(member(value, "hook_event_name")).value_or(std::string(invocation.event))) {
}

std::string HookInput::prompt() const {
  return std::string(prefix_within(field("prompt"), 20'000));
}

void HookInput::answer(std::string_view key, json::value output) const {
  // Codex discards an output that has any other key at the top.
  const json::object specific{{"hookEventName", event}, {key, std::move(output)}};
  write_output(serialize_json(json::object{{"hookSpecificOutput", specific}}) + '\n');
}

void HookInput::add_context(const std::optional<Replay>& replay) const {
  if (const std::string text = joined(replay); !text.empty())
    answer("additionalContext", json::value(text));
}

std::string joined(const std::optional<Replay>& replay) {
  std::string text;
  if (!replay) return text;
  for (const Injection& injection : replay->injections)
    text.append(text.empty() ? "" : "\n\n").append(injection.text);
  return text;
}

std::optional<std::string> optional_text(const json::value& value) {
  if (text_of(value).empty()) return std::nullopt;
  return std::string(text_of(value));
}

}  // namespace reprise::hook
