// Work that waits for a new session, and the record of its arrival.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"
#include "proto/continuation_methods.hpp"
#include "proto/session_queries.hpp"

namespace reprise::store {

/// In place of any other in the session's project.
void add_continuation(Database& db, const Session& session, const std::optional<std::string>& to,
                      Timestamp now);

/// Those that have not lapsed, oldest first.
std::vector<Continuation> continuations(Database& db, Timestamp now);
std::optional<Continuation> continuation_in(Database& db, const std::string& project,
                                            Timestamp now);

void remove_continuation(Database& db, const std::string& project);

/// The same work then no longer waits for the project's next session.
Continuation add_ticket(Database& db, const Session& session, const std::string& ticket,
                        Timestamp now);
std::optional<SessionRef> session_of_ticket(Database& db, const std::string& ticket, Timestamp now);
void remove_ticket(Database& db, const std::string& ticket);

/// What was replayed is not stored with it, but read from the session's first epoch.
void save_continued(Database& db, const Session& session, const Continued& record);
std::optional<Continued> find_continued(Database& db, const Session& session);

}  // namespace reprise::store
