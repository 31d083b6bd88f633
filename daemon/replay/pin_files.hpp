#pragma once

#include <cstdint>
#include <vector>

#include "daemon/background/jobs.hpp"
#include "daemon/session/pin.hpp"
#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

struct Worktrees {
  std::string own;
  std::vector<std::string> all;
};

/// Those of a project's repository, the main one first.
std::vector<std::string> worktrees_at(BackgroundJobs& jobs, const std::string& project);

/// Reads each pinned file afresh, and counts every pin's tokens. A file gets a `problem` instead of
/// a text if it is gone, has moved by a symlink, or would take the user's pins past `total_tokens`.
std::vector<Pin> with_current_texts(BackgroundJobs& jobs, std::vector<Pin> pins,
                                    std::int64_t total_tokens, const Worktrees& worktrees = {});

/// The global pins, the project's, those of the session's parents, its `own` and the shared ones,
/// with their current texts. A file that was pinned in another worktree is read from its project,
/// if that has it.
std::vector<Pin> pins_in_force(Database& db, BackgroundJobs& jobs, const Session& session,
                               const std::vector<Pin>& own, std::int64_t total_tokens);

}  // namespace reprise
