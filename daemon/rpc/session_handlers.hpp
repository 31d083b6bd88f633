#pragma once

#include "daemon/rpc/replayer.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// The facts of a session's life.
class SessionHandlers {
 public:
  SessionHandlers(Database& db, const Workspaces& workspaces, const LiveSettings& settings)
      : db_(db), workspaces_(workspaces), settings_(settings), replayer_(db) {}

  Replay message(Fact& fact, const ReportMessage::Params& params);
  ReportUsage::Result usage(Fact& fact, const ReportUsage::Params& params);
  Receipt compacting(Fact& fact, const EventParams& params);
  Receipt compaction_failed(Fact& fact, const ReportCompactionFailed::Params& params);
  Replay compacted(Fact& fact, const ReportCompacted::Params& params);
  Receipt summary(Fact& fact, const ReportSummary::Params& params);
  Receipt resumed(Fact& fact, const EventParams& params);
  Replay pending(Fact& fact, const SessionParams& params);
  Replay context(Fact& fact, const SessionParams& params);

  /// Not through the ledger, which would put the session back.
  DeleteSession::Result remove(const DeleteSession::Params& params);

 private:
  Database& db_;
  const Workspaces& workspaces_;
  const LiveSettings& settings_;
  Replayer replayer_;
};

}  // namespace reprise
