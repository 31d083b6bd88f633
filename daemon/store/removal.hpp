// Removing sessions, on request and by age.
//
// A session is first hidden: its host becomes empty, and no call finds it. Then it is erased in
// short steps, which a later daemon takes up if this one ends. That overwrites it in the file. But
// SQLite may have left a stray copy of a short row in a page that it once moved the row out of.
// Only a rewrite of the file removes those remnants.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "daemon/store/database.hpp"
#include "proto/fact.hpp"

namespace reprise::store {

/// The ids of a session and its descendants.
std::vector<std::string> family_of(Database& db, const SessionRef& ref);

/// Hides a session and its descendants, and returns how many there were.
std::int64_t hide_family(Database& db, const SessionRef& ref);

/// The same, and what they had stays out when their records are read again.
std::int64_t forget_session(Database& db, const SessionRef& ref, Timestamp now);

/// Erases the sessions in memory that are hidden, have been idle for a day, or are too many.
void erase_from_memory(Database& db, Timestamp now);

/// Whether the session was forgotten after `time`.
bool forgotten_since(Database& db, const SessionRef& ref, Timestamp time);

/// One short step through the sessions, from 0. It hides those that have been idle for longer than
/// their host's `idle_days`, and removes the others' answers to calls of more than a day ago.
/// Returns `after` for the next step, if there is one.
std::optional<std::int64_t> expire_sessions(
    Database& db, std::int64_t after, Timestamp now,
    const std::function<std::int64_t(std::string_view host)>& idle_days);

bool has_hidden_sessions(Database& db);

/// Erases up to about a megabyte of them.
void erase_some(Database& db);

/// Copies the write-ahead log into the file, as far as that keeps nobody waiting.
void flush_log(Database& db);

/// The same for all of it, and removes what it held.
void empty_log(Database& db);

/// For text that was removed from a session that stays.
void note_removal(Database& db);

bool may_have_remnants(Database& db);

/// If there is no room for it, the remnants stay for a later try, and the cause is returned.
std::optional<std::string> rewrite_if_small(Database& db);

/// Copies the whole database twice, and gives the free space back too.
void rewrite(Database& db);

/// When retention ran, on its last few days.
std::vector<Timestamp> retention_days(Database& db);
void save_retention_days(Database& db, const std::vector<Timestamp>& days);

}  // namespace reprise::store
