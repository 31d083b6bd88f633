#pragma once

#include "daemon/replay/activity.hpp"
#include "daemon/replay/continuations.hpp"
#include "daemon/replay/fact.hpp"
#include "daemon/replay/workspace.hpp"
#include "proto/activity.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// The facts of a session's ordinary course: its start, its messages and its requests.
class Turns {
 public:
  Turns(Database& db, const Places& places, const Workspaces& workspaces, Activity& activity,
        Continuations& continuations)
      : db_(db),
        places_(places),
        workspaces_(workspaces),
        activity_(activity),
        continuations_(continuations) {}

  Replay message(Fact& fact, const ReportMessage::Params& params);

  Receipt resumed(Fact& fact, const EventParams& params);
  Replay pending(Fact& fact, const SessionParams& params);
  Replay context(Fact& fact, const SessionParams& params);

  /// Owes what the context lacks at a prompt. Returns what that left out.
  std::vector<Omission> begin(Fact& fact, const std::optional<std::string>& prompt);

  /// Forgets the failures that were only of the request before.
  void begin_request(Fact& fact);

  /// Brings what has not gone out of the latest compaction's replay up to date.
  void plan_again(Fact& fact, bool has_had_request);

 private:
  Database& db_;
  const Places& places_;
  const Workspaces& workspaces_;
  Activity& activity_;
  Continuations& continuations_;
};

}  // namespace reprise
