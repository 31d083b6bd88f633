// The rows of Copilot's transcript that are about tool calls, background jobs and subagents.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <boost/describe.hpp>

#include "client/transcript/files.hpp"
#include "proto/events.hpp"

namespace reprise::hosts::copilot {

/// A call whose result does not say what it is about. With only an id, it runs a command.
struct StartedCall {
  std::string id;
  std::optional<std::string> job;           ///< That it reads or stops.
  std::optional<std::string> subagent;      ///< That it waits for.
  std::optional<std::string> instructions;  ///< The file of them that it views.
};
BOOST_DESCRIBE_STRUCT(StartedCall, (), (id, job, subagent, instructions))

using StartedCalls = std::vector<StartedCall>;

/// These three take a row's `data`.
void read_call(const json::value& data, StartedCalls& started, Events& out);
void read_result(const json::value& data, StartedCalls& started, Events& out);
void read_notification(const json::value& data, Events& out);

/// For a notification that Copilot has added a file of instructions, as a subfolder's.
void read_discovery(const json::value& row, const Files& files, Events& out);

/// For a row of a subagent, as its parent knows it.
void read_subagent(const json::value& row, StartedCalls& started, Events& out);

}  // namespace reprise::hosts::copilot
