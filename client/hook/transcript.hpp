// A host's transcript: one JSON row a line, and growing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "proto/clock.hpp"
#include "proto/json.hpp"

namespace reprise {

/// Calls `visit` with each whole row from `offset` on, and where it starts. Returns where the next
/// reading should start, which is before a half-written last line; or nothing if there is no such
/// file. A file that has become shorter than `offset` is read from its start.
std::optional<std::int64_t> read_rows(
    const std::filesystem::path& file, std::int64_t offset,
    const std::function<void(const json::value& row, std::int64_t start)>& visit);

/// The `timestamp` of a row, such as "2026-01-31T23:59:59.999Z".
std::optional<Timestamp> time_of(const json::value& row);

/// A count in a row; 0 if it is missing or is no count.
std::int64_t count_of(const json::value& value);

}  // namespace reprise
