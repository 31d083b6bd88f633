// A session's work and context, as a whole.
#pragma once

#include <string>
#include <vector>

#include "daemon/session/state.hpp"
#include "daemon/store/database.hpp"
#include "daemon/store/injections.hpp"

namespace reprise::store {

SessionState load_state(Database& db, Session session, Texts texts = Texts::without);

/// Writes what differs from `before`, and gives each new injection and pin its id. The session's
/// own row is left to `save_session`.
void save_state(Database& db, const SessionState& before, SessionState& after);

/// The task alone, for a fact that touches nothing else.
Task load_task(Database& db, const Session& session);
void save_task(Database& db, const Session& session, const Task& task);

struct SkillNames {
  std::vector<std::string> loaded;  ///< In the context.
  std::vector<std::string> absent;
};

/// Oldest load first, without reading any body.
SkillNames skill_names(Database& db, const Session& session);

}  // namespace reprise::store
