// Runs the planner for a stored session, and hands out what is owed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "daemon/rpc/ledger.hpp"
#include "daemon/rpc/workspace.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

/// A Replay for `session` with nothing in it yet.
Replay empty_replay(const Session& session, bool repeat);

/// Notes that the skills among `kept` are still in the context, and returns an omission for each.
std::vector<Omission> keep_skills(Memory& memory, const Workspace& workspace,
                                  std::span<const ContextItem> kept);

class Replayer {
 public:
  explicit Replayer(Database& db) : db_(db) {}

  /// Plans what the context lacks and stores it as owed. This completes set-up. The caller saves
  /// `memory`. Returns what was left out.
  std::vector<Omission> settle(Fact& fact, Memory& memory, const Workspace& workspace,
                               std::string_view prompt = {});

  /// A compaction's replay may wait for the next prompt, which may come with a smaller model or
  /// another agent. If none of it has gone out, it is planned again to suit them.
  void replan_if_outdated(Session& session, Memory& memory, const Workspace& workspace);

  /// Begins an epoch with a compaction, settles it and records it. `memory` is that of the new
  /// context, not yet saved, and `record` has what is known so far; its `summary` is a hand-off.
  std::vector<Omission> compact(Fact& fact, const std::optional<std::string>& key, Memory& memory,
                                const Workspace& workspace, Compaction record);

  /// All that is owed, or the part of it that the fact asks for, which from now on counts as
  /// issued.
  Replay hand_over(const Fact& fact, std::vector<Omission> omitted = {});

 private:
  std::vector<Omission> plan(Session& session, const std::optional<std::string>& anchor,
                             Memory& memory, const Workspace& workspace, bool opening,
                             std::string_view prompt = {});

  Database& db_;
};

}  // namespace reprise
