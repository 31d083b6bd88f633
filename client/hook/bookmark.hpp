#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "proto/clock.hpp"

namespace reprise::hook {

struct LoadRow {
  std::string folder;
  std::string row;  ///< The id of the transcript's row that has its text.
};
BOOST_DESCRIBE_STRUCT(LoadRow, (), (folder, row))

/// What an adapter remembers from one hook to the next. The daemon keeps it.
struct Bookmark {
  std::optional<std::string> transcript;
  std::optional<std::int64_t> offset;
  /// When the session was forked. Rows from before then are copies.
  std::optional<Timestamp> forked_at;
  /// When it was last compacted. A row from just before then may reach the disk after.
  std::optional<Timestamp> compacted_at;
  /// The last compaction that has been reported.
  std::optional<std::string> compaction;
  /// The skills that the last turn loaded, and where the latest loads are.
  std::optional<std::vector<std::string>> just_loaded;
  std::optional<std::vector<LoadRow>> load_rows;
  /// For a host that does not mark them: the subagent that is running.
  std::optional<std::string> subagent;
  std::optional<bool> usage_in_transcript;
  std::optional<std::string> mcp_call;  ///< See mcp_claim.hpp.
};
BOOST_DESCRIBE_STRUCT(Bookmark, (),
                      (transcript, offset, forked_at, compacted_at, compaction, just_loaded,
                       load_rows, subagent, usage_in_transcript, mcp_call))

}  // namespace reprise::hook
