// Where a session's work stands: gathered from tool events, with no model call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/activity.hpp"
#include "proto/replay.hpp"

namespace reprise {

struct Task {
  std::vector<Todo> todos;
  std::vector<std::string> files;  ///< The latest edited, oldest first.
  std::vector<Command> commands;   ///< The last few, masked, oldest first.

  bool operator==(const Task&) const = default;

  [[nodiscard]] bool empty() const { return todos.empty() && files.empty() && commands.empty(); }

  /// Files within `project` are kept relative to it.
  void update(const ReportActivity::Params& activity, const std::string& project);
};
BOOST_DESCRIBE_STRUCT(Task, (), (todos, files, commands))

/// At most 1,000 tokens. Nothing if there is nothing to tell.
std::optional<Injection> task_record(const Task& task);

}  // namespace reprise
