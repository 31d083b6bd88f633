// The messages of Codex's conversation. Many in the user's role are Codex's own, so a prompt is
// taken from the row that Codex writes for its screen.
#pragma once

#include <string>
#include <string_view>

#include "proto/events.hpp"

namespace reprise::hosts::codex {

struct Prompt {
  std::string typed;        ///< Without what an editor has put before it, or a plan after it.
  std::string fingerprint;  ///< Of the whole message.
  bool approves_plan = false;
  std::string plan;  ///< If the message repeats it.
  Events answers;    ///< If it is only a reply to questions that the model asked while it worked.
};

Prompt prompt_in(std::string_view message);

/// Adds the events of a response item, if it is a message and no prompt.
void read_message(const json::value& item, Events& out);

/// What a compaction has kept, by the `history` that replaces the context. Without one, all of the
/// user's messages are taken to be kept.
Events kept_in(const json::value& history);

}  // namespace reprise::hosts::codex
