// What the rows of Copilot's transcript say of the task: edits, todos, commands, jobs and
// subagents.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/hook/findings.hpp"
#include "client/hosts/copilot/todos.hpp"
#include "client/transcript/files.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::copilot {

/// What a call will have done if it succeeds. Its result is in a later row, for a later hook.
struct StartedCall {
  std::string id;
  std::optional<Command> command;  ///< Masked.
  std::optional<std::vector<std::string>> files;
  std::optional<TodoEdit> todos;
  std::optional<std::string> job;       ///< That it reads or stops.
  std::optional<std::string> subagent;  ///< That it waits for.
};
BOOST_DESCRIBE_STRUCT(StartedCall, (), (id, command, files, todos, job, subagent))

struct ThreadReader {
  std::vector<StartedCall>& started;  ///< Kept from one hook to the next.
  std::vector<ReportActivity::Params> edits;

  /// For a row of the session's own agent, whose relative paths start at `directory`.
  void read(const json::value& row, const fs::path& directory, Findings& findings);

  /// For a row of a subagent, as its parent knows it.
  void read_subagent(const json::value& row, Findings& findings);

 private:
  void call_started(const json::value& data, const fs::path& directory);
  void call_ended(const json::value& data, Findings& findings);
};

}  // namespace reprise::hosts::copilot
