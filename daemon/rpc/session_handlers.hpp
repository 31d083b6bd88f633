#pragma once

#include "daemon/rpc/replayer.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// A session's messages, what it is owed, and its end.
class SessionHandlers {
 public:
  SessionHandlers(Database& db, const Workspaces& workspaces, const LiveSettings& settings,
                  std::vector<Event>& events)
      : db_(db), workspaces_(workspaces), settings_(settings), events_(events), replayer_(db) {}

  Replay message(Fact& fact, const ReportMessage::Params& params);
  Receipt activity(Fact& fact, const ReportActivity::Params& params);
  Receipt resumed(Fact& fact, const EventParams& params);
  Replay pending(Fact& fact, const SessionParams& params);
  Replay context(Fact& fact, const SessionParams& params);

  /// Not through the ledger, which would put the session back.
  DeleteSession::Result remove(const DeleteSession::Params& params);

 private:
  Database& db_;
  const Workspaces& workspaces_;
  const LiveSettings& settings_;
  std::vector<Event>& events_;
  Replayer replayer_;
};

}  // namespace reprise
