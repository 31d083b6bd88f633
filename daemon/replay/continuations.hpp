#pragma once

#include "daemon/replay/fact.hpp"
#include "daemon/replay/places.hpp"
#include "daemon/replay/workspace.hpp"
#include "daemon/store/database.hpp"
#include "proto/continuation_methods.hpp"

namespace reprise {

/// Passes one session's work on to a new one: the one with its ticket, or the project's next.
class Continuations {
 public:
  Continuations(Database& db, const Places& places, const Workspaces& workspaces)
      : db_(db), places_(places), workspaces_(workspaces) {}

  Continuation offer(const OfferContinuation::Params& params);
  CancelContinuation::Result cancel(const CancelContinuation::Params& params);
  ListContinuations::Result list(const Nothing& params);
  Replay preview(const SessionParams& params);

  /// At a session's message: takes the work that waits, if the session is new and is meant.
  void take_if_waiting(Fact& fact, const PlanInputs& inputs);

 private:
  void take(Fact& fact, const SessionRef& source, const PlanInputs& inputs);
  Outcome taken_over(SessionState state, const Session& source, const PlanInputs& inputs);

  Database& db_;
  const Places& places_;
  const Workspaces& workspaces_;
};

}  // namespace reprise
