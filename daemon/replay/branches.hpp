#pragma once

#include "daemon/replay/fact.hpp"
#include "daemon/replay/workspace.hpp"
#include "daemon/session/rewind.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// The facts by which a conversation goes on from an earlier point: its own, or another session's.
class Branches {
 public:
  Branches(Database& db, const Places& places, const Workspaces& workspaces)
      : db_(db), places_(places), workspaces_(workspaces) {}

  Receipt rewound(Fact& fact, const ReportRewound::Params& params);
  Receipt forked(Fact& fact, const ReportForked::Params& params);

 private:
  /// These three store nothing.
  std::optional<SessionState> copy_for(const Session& fork, const ReportForked::Params& params);
  SessionState with_work_rewound(SessionState state, UndoneTurns undone);
  SessionState with_context_rewound(SessionState state, UndoneTurns undone);

  Database& db_;
  const Places& places_;
  const Workspaces& workspaces_;
};

}  // namespace reprise
