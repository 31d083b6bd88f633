// The record that each compaction leaves.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/session/checkpoint.hpp"
#include "daemon/session/rewind.hpp"
#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

/// Records the compaction that began the session's current epoch.
void add_compaction(Database& db, const Session& session, const Compaction& compaction);

/// Whether the window or the permissions have changed since this epoch's replay was planned.
bool planned_for_other_conditions(Database& db, const Session& session);

/// For a replay that has been planned again.
void replace_omissions(Database& db, const Session& session, const std::vector<Omission>& omitted);

/// The epoch that the compaction with this key began.
std::optional<std::int64_t> find_compaction(Database& db, const Session& session,
                                            std::string_view key);

/// The session is back at the compaction that began `epoch`, or before any for 0.
void undo_compactions_after(Database& db, const Session& session, std::int64_t epoch);

/// The context that the first compaction after `time` replaced. Undone ones do not count.
std::optional<EarlierContext> context_before(Database& db, const Session& session, Timestamp time);
void undo_compactions_since(Database& db, const Session& session, Timestamp time);

/// For the epoch that `session` has begun. Its new context must not have been stored yet.
void save_checkpoint(Database& db, const Session& session, Checkpoint checkpoint);
std::optional<Checkpoint> find_checkpoint(Database& db, const Session& session);

/// For the compaction that began this epoch: it is confirmed if nothing is `missing`.
void set_confirmed(Database& db, const Session& session, const std::vector<std::string>& missing);

/// False if there is no compaction to put it with.
bool set_latest_summary(Database& db, const Session& session, std::string_view summary);

std::optional<std::string> latest_summary(Database& db, const Session& session);

/// What the compaction that began this epoch left out.
std::vector<Omission> current_omissions(Database& db, const Session& session);

std::int64_t count_compactions(Database& db, const Session& session);

void add_failure(Database& db, const Session& session, const FailedCompaction& failure);

/// `limit` is as in GetHistory.
GetHistory::Result history(Database& db, const Session& session, std::optional<std::int64_t> limit);

/// Gives the compaction that began this epoch the session's `compaction_key` and `compacted_at`.
void identify_compaction(Database& db, const Session& session);

bool has_latest_summary(Database& db, const Session& session);

}  // namespace reprise::store
