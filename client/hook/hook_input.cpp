#include "client/hook/hook_input.hpp"

#include <utility>

#include "proto/text/tokens.hpp"

namespace reprise {

HookInput::HookInput(const HookEvent& source)
    : value(parse_json(source.input)),
      event(optional_text(member(value, "hook_event_name")).value_or(std::string(source.name))) {}

std::string HookInput::prompt() const {
  return std::string(prefix_within(field("prompt"), 20'000));
}

Output HookInput::answer(std::string_view key, json::value output) const {
  // A host may discard an answer that has any other key at the top.
  const json::object specific{{"hookEventName", event}, {key, std::move(output)}};
  return {serialize_json(json::object{{"hookSpecificOutput", specific}}) + '\n'};
}

Output HookInput::adding(const std::optional<Replay>& replay) const {
  const std::string text = joined(replay);
  return text.empty() ? Output() : answer("additionalContext", json::value(text));
}

std::string joined(const std::optional<Replay>& replay) {
  std::string text;
  if (!replay) return text;
  for (const Injection& injection : replay->injections)
    text.append(text.empty() ? "" : "\n\n").append(injection.text);
  return text;
}

}  // namespace reprise
