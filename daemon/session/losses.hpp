// What a compaction would have cost without Reprise. In doubt, a thing counts as kept.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "daemon/session/transitions.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// `state` has its texts, and stands just after the compaction, whose plan has `omitted`.
std::vector<Loss> losses_in(const SessionState& state, std::span<const Omission> omitted,
                            std::string_view summary);

}  // namespace reprise
