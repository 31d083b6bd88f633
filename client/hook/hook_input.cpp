#include "client/hook/hook_input.hpp"

#include <utility>

#include "base/text/tokens.hpp"

namespace reprise {

HookInput::HookInput(const HookEvent& source)
    : value(parse_json(source.input)),
      event(optional_text(member(value, "hook_event_name")).value_or(std::string(source.name))) {}

std::string HookInput::prompt() const {
  return std::string(prefix_within(field("prompt"), 20'000));
}

Output HookInput::answer(std::string_view key, json::value output,
                         const std::optional<std::string>& announcement) const {
  // A host may discard an answer that has any other key at the top.
  json::object answer;
  if (!output.is_null())
    answer["hookSpecificOutput"] = json::object{{"hookEventName", event}, {key, std::move(output)}};
  if (announcement) answer["systemMessage"] = *announcement;
  return {answer.empty() ? "" : serialize_json(answer) + '\n'};
}

Output HookInput::adding(const std::optional<Replay>& replay) const {
  const std::string text = joined(replay);
  return answer("additionalContext", text.empty() ? json::value() : json::value(text),
                replay ? replay->announcement : std::nullopt);
}

Output HookInput::denying(const Hold& hold) const {
  json::object answer{
      {"hookSpecificOutput", json::object{{"hookEventName", event},
                                          {"permissionDecision", "deny"},
                                          {"permissionDecisionReason", hold.reason}}}};
  if (hold.line) answer["systemMessage"] = *hold.line;
  return {serialize_json(answer) + '\n'};
}

std::string joined(const std::optional<Replay>& replay) {
  std::string text;
  if (!replay) return text;
  for (const Injection& injection : replay->injections)
    text.append(text.empty() ? "" : "\n\n").append(injection.text);
  return text;
}

}  // namespace reprise
