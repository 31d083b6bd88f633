// The JSON object that Claude Code, Codex and Gemini CLI give a hook on standard input.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/hook/adapters.hpp"

namespace reprise::hook {

struct HookInput {
  /// Reads standard input. Throws if that is not JSON.
  explicit HookInput(const Invocation& invocation);

  /// Empty if it is missing or is no string.
  [[nodiscard]] std::string_view field(const char* key) const {
    return text_of(member(value, key));
  }

  /// The start of the prompt, which is enough to suggest skills by.
  [[nodiscard]] std::string prompt() const;

  /// Answers this event with `output` under `key`.
  void answer(std::string_view key, json::value output) const;

  /// How Claude Code and Codex take a replay. Nothing is printed for an empty one.
  void add_context(const std::optional<Replay>& replay) const;

  json::value value;
  std::string event;
};

/// The texts of a replay, with a blank line between them.
std::string joined(const std::optional<Replay>& replay);

std::optional<std::string> optional_text(const json::value& value);

}  // namespace reprise::hook
