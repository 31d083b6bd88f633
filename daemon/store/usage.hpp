// One row for each model request.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "daemon/session/compaction_policy.hpp"
#include "daemon/store/database.hpp"
#include "proto/session_facts.hpp"
#include "proto/usage_methods.hpp"

namespace reprise::store {

/// Records a request, or corrects the figures of the one with the same key, and brings
/// `session.usage` up to date. False if the key was known.
bool record_usage(Database& db, Session& session, const Request& request, Timestamp now);

/// The context size at the first request of `epoch`.
std::optional<std::int64_t> first_context(Database& db, const Session& session, std::int64_t epoch);

/// Nothing unless a compaction began this epoch and a request has followed it.
std::optional<SinceCompaction> since_compaction(Database& db, const Session& session);

std::vector<ContextSize> timeline(Database& db, const Session& session);

std::vector<UsagePeriod> usage_since(Database& db, Timestamp since);

}  // namespace reprise::store
