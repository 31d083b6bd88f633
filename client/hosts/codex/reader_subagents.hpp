// What Codex's transcript says of subagents. Its tools for them have two versions.
#pragma once

#include <string_view>

#include "proto/events.hpp"

namespace reprise::hosts::codex {

// Version 1 knows a subagent by the id of its thread.

/// A `CollabAgentToolCall` item.
void read_agent_states(const json::value& item, Events& out);
/// The same by a tool's arguments and result, for a transcript that has no such items.
void read_agent_result(std::string_view tool, const json::value& arguments,
                       const json::value& result, Events& out);
void read_subagent_notification(std::string_view text, Events& out);

// Version 2 knows it by a path, such as /root/review.

/// `tool` is that of the call which has caused it, if any.
void read_subagent_activity(const json::value& item, std::string_view tool, Events& out);
void read_agent_message(const json::value& item, Events& out);

}  // namespace reprise::hosts::codex
