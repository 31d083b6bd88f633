// The ways in which Claude Code takes old tool results out of its context, with no compaction.
#pragma once

#include <cstdint>

#include "proto/events.hpp"

namespace reprise::hosts::claude_code {

/// How many results the API has cleared from the request that `row` answers. It says so again for
/// each later request.
std::int64_t cleared_by_api(const json::value& row);

/// Whether `row` names results that the host itself has cleared or replaced.
bool names_cleared_results(const json::value& row);

/// Takes the texts that `row` says are cleared out of `context`.
void clear_results(const json::value& row, Events& context);

}  // namespace reprise::hosts::claude_code
