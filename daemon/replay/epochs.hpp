#pragma once

#include "daemon/replay/state_change.hpp"
#include "daemon/replay/workspace.hpp"
#include "daemon/session/reconcile.hpp"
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

  struct Beginning {
    std::optional<std::string> handoff;
    bool is_past = false;   ///< As in NewContext.
    bool inferred = false;  ///< It was found in the host's record.
  };
  /// Begins an epoch, and owes its replay. Returns what that left out.
  std::vector<Omission> begin(Fact& fact, std::vector<ContextItem> kept, const Beginning& how);

  /// The context has only `present`. Owes again what it should have too.
  void make_good(Fact& fact, std::vector<ContextItem> present);

  /// Adds to `request` what the host has brought into it by itself.
  void note_restored(const Fact& fact, std::span<const ContextItem> items,
                     FirstRequest& request) const;

  /// The context has `text`, which holds `payloads`. Returns the ids of the injections in it.
  std::vector<std::int64_t> note_injected(Fact& fact, std::string_view text,
                                          std::vector<ContextItem> payloads);

  /// Marks the latest compaction confirmed, or owes again what is missing.
  void check_first_request(Fact& fact, const FirstRequest& request,
                           std::optional<Timestamp> answered);

  /// What a compaction would replay now. Nothing is stored.
  Replay preview(Session session);

 private:
  /// Stores a compaction's outcome, with its record and the way back.
  std::vector<Omission> commit_compaction(Fact& fact, StateChange& change, Outcome outcome,
                                          Compaction record);

  Database& db_;
  const Workspaces& workspaces_;
};

}  // namespace reprise
