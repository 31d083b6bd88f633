// The JSON object that most hosts give a hook, and the one that they take back.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/hook/adapter.hpp"
#include "client/hook/guard.hpp"

namespace reprise {

struct HookInput {
  /// Throws if the event's input is not JSON.
  explicit HookInput(const HookEvent& source);

  /// Empty if it is missing or is no string.
  [[nodiscard]] std::string_view field(const char* key) const {
    return text_of(member(value, key));
  }

  /// The start of the prompt, which is enough to suggest skills by.
  [[nodiscard]] std::string prompt() const;

  /// The answer to this event, with `output` under `key` unless it is null, and a line for the
  /// user.
  [[nodiscard]] Output answer(std::string_view key, json::value output,
                              const std::optional<std::string>& announcement = {}) const;

  /// The answer that adds a replay to the context, and announces it. Empty for an empty one.
  [[nodiscard]] Output adding(const std::optional<Replay>& replay) const;

  /// The answer that refuses a tool call.
  [[nodiscard]] Output denying(const Hold& hold) const;

  json::value value;
  std::string event;
};

/// The texts of a replay, with a blank line between them.
std::string joined(const std::optional<Replay>& replay);

}  // namespace reprise
