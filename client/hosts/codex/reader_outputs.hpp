// The forms in which Codex gives a tool's output to the model.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "proto/events.hpp"

namespace reprise::hosts::codex {

/// The text of `output`, which is a string or a list of blocks, as the model got it. The transcript
/// has it whole, but a request has only so many tokens of it. 0 stands for no limit.
std::string text_given(const json::value& output, std::int64_t most_tokens);

/// Takes the exit status or the job's id from the header.
event::ToolResult result_in(std::string output);

// In code mode, the model calls its tools from a script, and gets what that prints.

/// A script's call that starts a command, or polls a job. Both are empty if the script computes
/// them.
struct ScriptCall {
  std::string command;
  std::string job;
};

/// In their order.
std::vector<ScriptCall> calls_in_script(std::string_view script);

/// The results of such calls that a script has printed as JSON, in their order.
std::vector<event::ToolResult> results_in_output(std::string_view text);

}  // namespace reprise::hosts::codex
