#pragma once

#include "daemon/replay/state_change.hpp"
#include "daemon/replay/workspace.hpp"
#include "daemon/session/transitions.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// The facts that say what a host's context holds: that it is a new one, or what is in it.
class Epochs {
 public:
  Epochs(Database& db, const Workspaces& workspaces) : db_(db), workspaces_(workspaces) {}

  Replay compacted(Fact& fact, const ReportCompacted::Params& params);
  Receipt summary(Fact& fact, const ReportSummary::Params& params);
  Receipt confirm(Fact& fact, const ConfirmReplay::Params& params);
  Replay sync(Fact& fact, const SyncSession::Params& params);

  /// What a compaction would replay now. Nothing is stored.
  Replay preview(Session session);

 private:
  /// Stores a compaction's outcome, with its record and the way back.
  Replay commit_compaction(Fact& fact, StateChange& change, Outcome outcome, Compaction record);

  Database& db_;
  const Workspaces& workspaces_;
};

}  // namespace reprise
