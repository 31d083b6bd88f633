// The user's words, and where a session's work came from.
#pragma once

#include <optional>
#include <string>

#include "daemon/session/session.hpp"
#include "daemon/session/work.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

/// These two are about `words` and `origin` alone.
void load_thread(Database& db, const Session& session, Work& work);
void save_thread(Database& db, const Session& session, const Work& before, const Work& after);

/// The start of the user's first message that may be shown.
std::optional<std::string> opening_words(Database& db, const Session& session);

void end_turn(Database& db, const Session& session, Timestamp time);

/// A message at `time` shows that its turn had not ended by then, whatever the clock said.
void reopen_turn(Database& db, const Session& session, Timestamp time);

Standing load_standing(Database& db, const Session& session);
void save_standing(Database& db, const Session& session, const Standing& standing);

}  // namespace reprise::store
