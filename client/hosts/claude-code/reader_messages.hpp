// The rows of Claude Code's transcript that need no earlier row to be understood: what the user and
// the model said, tool calls and their results, and news of jobs and subagents.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "proto/events.hpp"

namespace reprise::hosts::claude_code {

/// The command that a row says was typed, or that a subagent starts with.
std::optional<std::string_view> command_in(std::string_view text);

void read_user_row(const json::value& row, Events& out);
void read_assistant_row(const json::value& row, Events& out);

/// For a row that has what was typed or has happened during a turn.
void read_queued(const json::value& row, Events& out);

/// A call's outcome. `text` is what the model was told, and `details` what the tool returned.
event::ToolResult result_of(std::string_view text, bool is_error, const json::value& details);

/// The recall tool's name if `row` offers it to the model, and an empty one if it withdraws it.
std::optional<std::string> recall_tool_in(const json::value& row);

}  // namespace reprise::hosts::claude_code
