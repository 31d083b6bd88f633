#pragma once

#include "daemon/rpc/replayer.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// `session.sync`: makes a session agree with what an adapter read from its host.
class SyncHandler {
 public:
  SyncHandler(Database& db, const Workspaces& workspaces)
      : db_(db), workspaces_(workspaces), replayer_(db) {}

  Replay sync(Fact& fact, const SyncSession::Params& params);

 private:
  struct Presence;

  void reconcile_injections(const Session& session, Memory& memory, const Presence& present);

  Database& db_;
  const Workspaces& workspaces_;
  Replayer replayer_;
};

}  // namespace reprise
