// A host's transcript: one JSON row a line, and growing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "base/os/clock.hpp"
#include "client/transcript/files.hpp"
#include "proto/json.hpp"

namespace reprise {

/// Null for a line that is not JSON.
json::value parse_row(std::string_view line);

/// As `Files::read_lines`, for the lines that are JSON objects.
std::optional<std::int64_t> read_rows(
    const Files& files, const fs::path& file, ByteRange range,
    const std::function<void(const json::value& row, std::int64_t start)>& visit);

/// The first row, among those near the start of `file`, that has the member `name`. Else null.
json::value first_row_with(const Files& files, const fs::path& file, std::string_view name);

/// The time of the last row that has one, or else that of the file.
Timestamp last_time_in(const Files& files, const fs::path& file);

/// The `timestamp` of a row, such as "2026-01-31T23:59:59.999Z".
std::optional<Timestamp> time_of(const json::value& row);

/// A count in a row; 0 if it is missing or is no count.
std::int64_t count_of(const json::value& value);

/// A string, or all the `text` of a list of blocks.
std::string text_of_blocks(const json::value& content);

/// What stands between the first `start` and the last `end`. Nothing if either is missing.
std::optional<std::string_view> enclosed(std::string_view text, std::string_view start,
                                         std::string_view end);

/// The count that follows the first `lead` in `text`, as in "Exit code 3".
std::optional<std::int64_t> count_after(std::string_view text, std::string_view lead);

}  // namespace reprise
