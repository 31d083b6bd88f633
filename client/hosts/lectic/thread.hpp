// What a Lectic conversation says of the thread of the work.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/hook/findings.hpp"
#include "client/hosts/lectic/conversation.hpp"

namespace reprise::hosts::lectic {

/// A message of the user's without its comments, which no model gets, and without the directives
/// that are about compacting. Macros stay as they were typed.
std::string typed_in(const Passage& message);

/// The first message and the latest ones. `held` has those that are in the context.
Findings words_of(const Document& conversation, Timestamp now);

/// Adds the commands and subagents in `answer` that follow `last_call`, and moves that on.
void read_calls(std::string_view answer, std::optional<std::string>& last_call, Findings& findings);

}  // namespace reprise::hosts::lectic
