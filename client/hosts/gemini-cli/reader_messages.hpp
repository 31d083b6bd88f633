// The events of one message of Gemini CLI's, whatever came before it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/transcript/files.hpp"
#include "proto/events.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::gemini_cli {

/// It opens the summary that a compaction leaves.
inline constexpr std::string_view snapshot_tag = "<state_snapshot>";

/// It opens the message that the host puts before every history.
inline constexpr std::string_view opening_tag = "<session_context>";

/// It opens the message about a command that the user ran with `!`.
inline constexpr std::string_view own_command_lead = "I ran the following shell command:";

/// The text parts of a message, joined as in a request, without the model's thoughts.
std::string text_parts(const json::value& message);

/// What follows the host's opening, which a request joins to the first message.
std::string_view after_opening(std::string_view text);

/// Adds what the user said in a message, and then what the host has brought in for it. The
/// fingerprint of a UserMessage is that of the whole text, since a copy of it has nothing else.
void read_user_text(const json::value& message, Events& out);

/// The user's `words`, where a hook has changed their message to `sent`.
std::string rewritten_words(const std::string& words, std::string_view sent);

/// The calls of one of the model's messages.
Events calls_in(const json::value& message);

/// Adds a tool's result as the model got it. `response` has its `output` or its `error`.
void read_result(std::string_view tool, const std::optional<std::string>& id,
                 const json::value& response, Events& out);

/// As `read_result`, for each result in a message.
void read_results(const json::value& message, Events& out);

/// Adds what takes both the arguments and the result to tell, from a finished one of a message's
/// `toolCalls`: what the user decided, or what a subagent concluded.
void read_finished_call(const json::value& call, const Files& files, Events& out);

}  // namespace reprise::hosts::gemini_cli
