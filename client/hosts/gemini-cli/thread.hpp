// What Gemini CLI's transcript and events say of the thread of the work.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/hook/findings.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::gemini_cli {

/// The text parts of a message, joined as in a request.
std::string text_parts(const json::value& message);

/// What the user typed, as `row` records it, if that is a prompt. Its fingerprint is that of the
/// row's whole text, since a copy of the row has nothing else.
std::optional<UserWords> prompt_in(const json::value& row);

/// The same words, where a hook has changed the row's text to `sent`.
UserWords as_rewritten(UserWords recorded, std::string_view sent);

/// Adds what a finished call says of a command, a job or a subagent. `response` has its `output`,
/// or its `error`.
void read_call(std::string_view tool, const std::optional<std::string>& id,
               const json::value& arguments, const json::value& response, Findings& findings);

}  // namespace reprise::hosts::gemini_cli
