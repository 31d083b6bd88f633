// Follows a session whose folder changes.
#pragma once

#include <string>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

/// A session with the fields of `ref` applied. Nothing is stored.
Session updated_session(Session session, const SessionRef& ref);

/// If the session's earlier project is gone, it is taken to have been renamed: its skills and
/// pinned files move along. Its pins become the session's own, as the new folder may be another
/// project.
void follow_rename(Database& db, const Session& session, const std::string& earlier_project);

}  // namespace reprise
