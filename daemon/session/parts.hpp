// Cuts a replay into parts for a host that caps what one hook may inject.
#pragma once

#include <cstdint>
#include <vector>

#include "proto/replay.hpp"

namespace reprise {

/// Gives each injection a `part`, counting from `first_part`. The texts of one part, joined by
/// blank lines, have at most `most_characters`. A text is split at line ends, and since parts may
/// arrive in any order, each piece has its own tags, with its name and number.
std::vector<Injection> split_into_parts(const std::vector<Injection>& injections,
                                        std::int64_t most_characters, std::int64_t first_part);

}  // namespace reprise
