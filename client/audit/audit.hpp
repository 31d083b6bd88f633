// Plays a host's record through the same reader, tracker and planner as a live session.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe.hpp>

#include "proto/events.hpp"
#include "proto/replay.hpp"

namespace reprise {

struct AuditedReplay {
  /// Counted from 1. Unset for the one at the end of a session that had none.
  std::optional<std::int64_t> compaction;
  std::optional<Timestamp> time;
  std::int64_t row = 0;  ///< Counted from 1. In a file of JSON, it is the line.
  std::vector<Injection> injections;
  std::vector<Omission> omitted;
};
BOOST_DESCRIBE_STRUCT(AuditedReplay, (), (compaction, time, row, injections, omitted))

struct SkippedRows {
  event::SkipCause cause = event::SkipCause::unknown;
  std::string kind;
  std::int64_t count = 0;
};
BOOST_DESCRIBE_STRUCT(SkippedRows, (), (cause, kind, count))

struct Audit {
  std::string host;
  std::string directory;
  std::int64_t rows = 0;
  std::vector<AuditedReplay> replays;
  std::vector<SkippedRows> skipped;
};
BOOST_DESCRIBE_STRUCT(Audit, (), (host, directory, rows, replays, skipped))

/// It stores nothing, and needs no daemon. Throws if `file` is no host's record.
Audit audit_record(const std::filesystem::path& file);

}  // namespace reprise
