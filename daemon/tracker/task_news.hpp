// What events, or an integrator's report, change in the task.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/session/task.hpp"
#include "daemon/tracker/script.hpp"

namespace reprise {

struct TaskNews {
  /// A command's `error` is its whole output here, also if it has succeeded.
  ReportActivity::Params activity;
  /// Of the one command in `activity`. Unset: each is known only by its text.
  std::optional<Script> script;
  std::optional<std::string> read;  ///< A file.
  bool is_provisional = false;      ///< It is a hook's, and its row will tell more.

  [[nodiscard]] bool changes_task() const;
};

/// Files within `project` are kept relative to it.
void apply_news(Task& task, TaskNews news, const Folders& folders, const std::string& project);

}  // namespace reprise
