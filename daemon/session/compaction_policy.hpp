// When a session whose host does not compact by itself should.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "config/settings.hpp"
#include "daemon/session/session.hpp"

namespace reprise {

/// The context sizes since the compaction that began this epoch.
struct SinceCompaction {
  std::int64_t first = 0;
  std::int64_t least = 0;
};

/// The context size that calls for a compaction. It leaves room for the request that makes one.
std::int64_t context_limit(const Session& session, const CompactionSettings& settings);

/// The context size at which the next compaction is expected, whoever makes it, if that is known.
std::optional<std::int64_t> compaction_point(const Session& session,
                                             const CompactionSettings& settings);

bool is_nearly_full(const Session& session, const CompactionSettings& settings);

/// Whether an attempt has begun, and neither ended nor run out of time.
bool is_compacting(const Session& session, const CompactionSettings& settings, Timestamp now);

bool is_at_limit(const Session& session, const CompactionSettings& settings);

/// Why a session at its limit should not compact now, if there is a reason. For people.
std::optional<std::string> reason_to_wait(const Session& session,
                                          const CompactionSettings& settings,
                                          const std::optional<SinceCompaction>& since,
                                          Timestamp now);

}  // namespace reprise
