// Every payload that was planned, and whether a client has taken it. Where no epoch or id is given,
// the session's current epoch is meant.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "daemon/session/context.hpp"
#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

enum class Texts : std::uint8_t { without, with };

/// Those that are not dropped, oldest first.
std::vector<TrackedInjection> injections_of(Database& db, const Session& session,
                                            std::int64_t epoch, Texts texts);

/// Returns its id.
std::int64_t add_injection(Database& db, const Session& session, const TrackedInjection& tracked);

void update_injection(Database& db, const TrackedInjection& tracked);

/// Moves it to `tracked.epoch` under the same id. Its earlier epoch's history keeps a copy.
void move_injection(Database& db, const TrackedInjection& tracked);

Injection find_injection(Database& db, std::int64_t id);

/// Oldest first.
std::vector<Injection> injections_in(Database& db, const Session& session, InjectionState state);

/// Whether this epoch has planned one of the same kind and name.
bool has_injection_like(Database& db, const Session& session, const Injection& injection);

std::int64_t count_owed(Database& db, const Session& session);

/// Whether some of the replay that began this epoch is still owed.
bool opening_is_owed(Database& db, const Session& session);

/// Stores that the answer to `call` carries the injection, and its anchor.
void mark_taken(Database& db, const Injection& injection, InjectionState state,
                const std::optional<std::string>& call);

/// Makes what `call` carried owed again.
void take_back(Database& db, const Session& session, const std::string& call);

/// The pieces of one text count as one item.
std::vector<ReplayedItem> opening_of(Database& db, const Session& session, std::int64_t epoch);

/// The host's record has the injection at this position, which decides whether a rewind undoes it.
void set_position(Database& db, std::int64_t injection, Timestamp position);

}  // namespace reprise::store
