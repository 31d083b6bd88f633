// How each fact changes a session: functions from state and fact to state. docs/architecture.md has
// the diagram. `reconcile`, `undo` and `rewind` have files of their own.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/session/planner.hpp"
#include "daemon/session/reconcile.hpp"
#include "daemon/session/state.hpp"

namespace reprise {

/// Plans what the context lacks, and owes it. This completes set-up. `anchor` is the fact's key.
Outcome settle(SessionState state, const std::optional<std::string>& anchor,
               const PlanInputs& inputs);

/// A context that takes the place of the session's.
struct NewContext {
  std::optional<std::string> key;  ///< Of the compaction that it starts from.
  Observation kept;                ///< What the host has in it already.
  std::optional<std::string> handoff;
  bool is_past = false;  ///< A later compaction has replaced it already, so it gets no replay.
};

/// Begins an epoch, and plans the replay that opens it.
Outcome compact(SessionState state, const NewContext& next, const PlanInputs& inputs);

/// Begins an epoch in a context that the session had before. Nothing is planned yet.
SessionState revert(SessionState state, const NewContext& next, const PlanInputs& inputs);

/// A compaction's replay may have to wait, while the work goes on or the user picks a smaller
/// model. This plans it again, unless some of it has gone out.
std::optional<Outcome> replan(SessionState state, const PlanInputs& inputs);

/// The same for the words and the task alone, where the rest has gone out and they have not.
SessionState refresh_thread(SessionState state, const PlanInputs& inputs);

/// The host was restarted, with the same context.
SessionState resume(SessionState state, Timestamp now);

/// The model has been given this skill.
SessionState load(SessionState state, LoadedSkill skill);

/// A skill that was found in a text from the host's record.
struct ObservedSkill {
  LoadedSkill skill;
  bool is_whole = true;  ///< False if some of its body is from earlier texts.
};

/// As `load`, but a text from before the last compaction joins the work and not the context.
SessionState observe(SessionState state, ObservedSkill found);

/// The skills at `paths` are no longer restored.
SessionState unload(SessionState state, const std::vector<std::string>& paths);

/// The host's history has exactly these skills. One that the user unloaded stays so.
SessionState replace_skills(SessionState state, std::vector<LoadedSkill> skills);

/// `state`, a new session, goes on with the work of `source`, whose latest `summary` that is. It is
/// owed all of it, as after a compaction in a host that keeps nothing.
Outcome take_over(SessionState state, SessionState source, std::optional<std::string> summary,
                  const PlanInputs& inputs);

/// `state` is a fork of `source`, whose injections must have their texts. It gets the source's work
/// before its own, and the source's context unless it has begun one.
SessionState inherit(SessionState state, SessionState source);

}  // namespace reprise
