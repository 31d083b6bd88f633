// Where a session's work stands: gathered from tool events, with no model call.
#pragma once

#include <string>
#include <vector>

#include "proto/activity.hpp"

namespace reprise {

struct Task {
  static constexpr std::size_t last_commands = 6;

  std::vector<Todo> todos;
  std::vector<std::string> files;  ///< The latest edited, oldest first.
  /// The last few, and before them the open failures and the unfinished jobs. Masked, oldest first.
  std::vector<Command> commands;
  std::vector<Subagent> subagents;  ///< The unfinished ones and the latest others, oldest first.

  bool operator==(const Task&) const = default;

  [[nodiscard]] bool empty() const {
    return todos.empty() && files.empty() && commands.empty() && subagents.empty();
  }

  /// Files within `project` are kept relative to it.
  void update(const ReportActivity::Params& activity, const std::string& project);

  /// Moves the command with this id, if there is one, to the end.
  void make_latest(const std::optional<std::string>& id);

  /// Whether `commands[index]` failed, and has not been run to its end since.
  [[nodiscard]] bool is_open_failure(std::size_t index) const;

  /// Nothing that was running can be reached any more.
  void host_restarted();
};
BOOST_DESCRIBE_STRUCT(Task, (), (todos, files, commands, subagents))

/// Whether `activity` has anything for `Task::update`.
bool changes_task(const ReportActivity::Params& activity);

/// A job or a subagent whose end has not been seen.
template <class Run>
bool is_unfinished(const Run& run) {
  return run.state == RunState::running || run.state == RunState::lost;
}

/// `text` on one line of at most that weight.
std::string clipped_line(std::string_view text, std::int64_t weight = 400);

}  // namespace reprise
