// Claude Code's transcript.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/hook/findings.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::claude_code {

struct LoadRow {
  std::string folder;
  std::string row;  ///< The id of the transcript's row that has the skill's text.
};
BOOST_DESCRIBE_STRUCT(LoadRow, (), (folder, row))

struct Bookmark {
  /// When the session was forked. Rows from before then are copies.
  std::optional<Timestamp> forked_at;
  /// When it was last compacted. A row from just before then may reach the disk after.
  std::optional<Timestamp> compacted_at;
  std::optional<std::vector<std::string>> just_loaded;  ///< The skills that the last turn loaded.
  std::optional<std::vector<LoadRow>> load_rows;        ///< The latest loads.
};
BOOST_DESCRIBE_STRUCT(Bookmark, (), (forked_at, compacted_at, just_loaded, load_rows))

/// `start` is the row's offset in the file.
void read_transcript_row(const json::value& row, std::int64_t start, Bookmark& mark,
                         Findings& findings);

}  // namespace reprise::hosts::claude_code
