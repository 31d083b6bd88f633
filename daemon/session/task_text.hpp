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

/// The todos, files and last commands in at most 1,000 tokens, and the failures, jobs and subagents
/// in about `open_tokens`. `held` has the ids of those whose output the host has kept. Nothing if
/// there is nothing to tell.
std::optional<Injection> task_record(const Task& task, std::int64_t open_tokens,
                                     std::span<const std::string> held);

}  // namespace reprise
