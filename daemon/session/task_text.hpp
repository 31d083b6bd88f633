// The `<task-state>` block, cut to fit.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "daemon/session/task.hpp"
#include "daemon/session/work.hpp"
#include "proto/replay.hpp"

namespace reprise {

/// A command may print a skill and then fail. Those lines come with the skill, or not at all.
Task without_lines_of(Task task, std::span<const LoadedSkill> skills);

/// What the reader of the record has, or is to get.
struct TaskView {
  std::string_view directory;         ///< Where the model works.
  std::span<const std::string> held;  ///< The ids of the calls whose output the host has kept.
  std::string_view summary;           ///< The host's, if it is known.
  std::int64_t outcome_tokens = 0;    ///< For the checks, failures, jobs and subagents.
};

/// The todos, files and commits take at most 1,000 tokens. Nothing if there is nothing to tell.
std::optional<Injection> task_record(const Task& task, const TaskView& view);

}  // namespace reprise
