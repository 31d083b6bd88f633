// Where a session's work stands: gathered from tool events, with no model call.
#pragma once

#include <string>
#include <vector>

#include "daemon/session/check.hpp"
#include "proto/activity.hpp"

namespace reprise {

struct Task {
  /// How many of the oldest entries of each list have had to go.
  struct Dropped {
    std::int64_t files = 0;
    std::int64_t reads = 0;
    std::int64_t commits = 0;
    std::int64_t checks = 0;
    std::int64_t jobs = 0;
    std::int64_t subagents = 0;
    bool operator==(const Dropped&) const = default;
  };

  // Each list is masked, and has the oldest first.
  std::vector<Todo> todos;
  std::vector<std::string> files;  ///< Edited.
  std::vector<std::string> reads;
  std::vector<std::string> commits;  ///< Each as its id and subject.
  std::vector<Check> checks;
  /// The unfinished jobs, the latest request's other failures, and a few whose end is not known.
  std::vector<Command> commands;
  std::vector<Subagent> subagents;  ///< The unfinished ones and the latest others.
  Dropped dropped;

  bool operator==(const Task&) const = default;
  [[nodiscard]] bool empty() const { return *this == Task(); }

  /// For all but its commands. Files within `project` are kept relative to it.
  void update(const ReportActivity::Params& activity, const std::string& project);
  void add_edit(const std::string& path, const std::string& project);
  void add_read(const std::string& path, const std::string& project);
  void add_commit(std::string commit, bool amends);
  void add(Check run);
  void add(Command command);

  /// The known command that `news` corrects. May be null.
  [[nodiscard]] const Command* find_corrected(const Command& news) const;

  /// Whether one of `commands` failed, and has not been run to its end since.
  [[nodiscard]] bool is_open_failure(const Command& command) const;

  /// Only a check's failure outlives the request that it came of.
  void begin_request();

  /// Nothing that was running can be reached any more.
  void host_restarted();
};
BOOST_DESCRIBE_STRUCT(Task::Dropped, (), (files, reads, commits, checks, jobs, subagents))
BOOST_DESCRIBE_STRUCT(Task, (),
                      (todos, files, reads, commits, checks, commands, subagents, dropped))

/// A job or a subagent whose end has not been seen.
template <class Run>
bool is_unfinished(const Run& run) {
  return run.state == RunState::running || run.state == RunState::lost;
}

/// `text` on one line of at most that weight.
std::string clipped_line(std::string_view text, std::int64_t weight = 400);

}  // namespace reprise
