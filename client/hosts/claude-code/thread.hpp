// What the rows of Claude Code's transcript say of the thread of the work.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/hook/findings.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::claude_code {

/// The command that a row says was typed, or that a subagent starts with.
std::optional<std::string_view> command_in(std::string_view text);

/// What the user typed, if `row` has that: a prompt, a command, or the reason for refusing a tool.
std::optional<UserWords> words_in(const json::value& row);

/// Adds those words, what `row` says of jobs and subagents, and the output that it holds.
void read_thread(const json::value& row, Findings& findings);

/// The recall tool's name if `row` offers it to the model, and an empty one if it withdraws it.
std::optional<std::string> recall_tool_in(const json::value& row);

}  // namespace reprise::hosts::claude_code
