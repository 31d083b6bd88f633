// Takes out of a session what some undone turns had added. They are known by their times, since a
// host may show a rewind only after the next turn has begun.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/session/planner.hpp"
#include "daemon/session/state.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// A skill that those turns loaded is forgotten, or has the text again that it had before them.
SessionState rewind_skills(SessionState state, UndoneTurns undone);

/// Their messages are forgotten, with the pins that those set.
Work rewind_words(Work work, UndoneTurns undone);

/// What was injected in those turns is owed again.
SessionState rewind_injections(SessionState state, UndoneTurns undone);

/// `before` the undone turns, with what has changed from the task `after` them to the one `now`.
Task rewind_task(Task before, const Task& after, const Task& now);

/// A context that the session had before an undone compaction.
struct EarlierContext {
  std::optional<std::string> key;  ///< Of the compaction that it starts from.
  Timestamp compacted_at = 0;
  std::vector<TrackedInjection> injections;  ///< With their texts.
};

/// Begins an epoch that has that context's injections.
SessionState return_to(SessionState state, EarlierContext earlier, const PlanInputs& inputs);

}  // namespace reprise
