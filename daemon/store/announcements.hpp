// Whether the user has been told how a session's epoch began.
#pragma once

#include <string>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

void make_announcement_due(Database& db, const Session& session);

/// True if one was due. It is then taken to go out with the answer to `call`.
bool take_announcement(Database& db, const Session& session, const std::string& call);

/// Makes it due again, if the answer to `call` had it.
void take_back_announcement(Database& db, const Session& session, const std::string& call);

void cancel_announcement(Database& db, const Session& session);

}  // namespace reprise::store
