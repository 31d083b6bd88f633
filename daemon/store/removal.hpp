// Removing sessions, on request and by age. Each removal is its own transaction.
//
// What is removed is overwritten in the file, and gone from the write-ahead log. But SQLite may
// have left a stray copy of a short row in a page that it once moved the row out of. Only a rewrite
// of the file removes those remnants.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "daemon/store/database.hpp"
#include "proto/fact.hpp"

namespace reprise::store {

/// Removes a session, its descendants and all that is theirs. Returns how many there were.
std::int64_t forget_session(Database& db, const SessionRef& ref, Timestamp now);

/// Whether the session was forgotten after `time`.
bool forgotten_since(Database& db, const SessionRef& ref, Timestamp time);

/// One short step through the sessions, from 0. It removes those that have been idle for longer
/// than their host's `idle_days`, and the others' answers to calls of more than a day ago.
/// Returns `after` for the next step, if there is one.
std::optional<std::int64_t> expire_sessions(
    Database& db, std::int64_t after, Timestamp now,
    const std::function<std::int64_t(std::string_view host)>& idle_days);

bool may_have_remnants(Database& db);

/// If there is no room for it, the remnants stay for a later try.
void rewrite_if_small(Database& db);

/// Copies the whole database twice, and gives the free space back too.
void rewrite(Database& db);

}  // namespace reprise::store
