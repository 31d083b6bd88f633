// The forms in which Codex gives a tool's output to the model.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "proto/events.hpp"

namespace reprise::hosts::codex {

/// Takes the exit status or the job's id from the header. `output` is a string or a list of blocks.
event::ToolResult result_in(const json::value& output);

// In code mode, the model calls its tools from a script, and gets what that prints.

/// The command lines that a script has as plain strings, in their order.
std::vector<std::string> commands_in_script(std::string_view script);

/// The ids of the jobs that a script's output shows to be running, in their order.
std::vector<std::string> jobs_in_output(std::string_view text);

}  // namespace reprise::hosts::codex
