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

/// Keeps the task as it stood `until` a turn first changed it, in case that turn is undone.
void save_earlier_task(Database& db, const Session& session, Timestamp until, const Task& task);
/// The task as it stood at a time between two turns.
Task task_at(Database& db, const Session& session, Timestamp time);
bool has_earlier_task_after(Database& db, const Session& session, Timestamp time);

void forget_earlier_tasks(Database& db, const Session& session, Timestamp after);

/// A command that names a file in a skill's folder uses that skill.
void note_skills_used(Database& db, const Session& session, std::string_view command);

/// The session's skills and pinned files that were in the folder `from` are now in `to`.
void move_files(Database& db, const Session& session, const std::string& from,
                const std::string& to);

struct SkillNames {
  std::vector<std::string> loaded;  ///< In the context.
  std::vector<std::string> absent;
};

/// Oldest load first, without reading any body. Documents are left out.
SkillNames skill_names(Database& db, const Session& session);

}  // namespace reprise::store
