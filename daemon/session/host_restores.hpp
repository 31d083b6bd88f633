// Foresees what a host restores by itself, which shows in its transcript only after the replay is
// due.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "config/host_profile.hpp"
#include "daemon/session/state.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// At a compaction: notes in `state` how much of each skill the host will bring back. Returns an
/// omission for each that then needs nothing from Reprise.
std::vector<Omission> foresee_host_restores(SessionState& state, const HostProfile& profile);

/// The bytes of the skill's body that are sure to be in a copy which the host cut to `characters`.
/// They end at a line's end, unless that is far back.
std::size_t surely_within(const SkillCopy& skill, std::int64_t characters,
                          const HostProfile& profile);

/// The bytes of the body of `skill` that the host turned out to have.
std::size_t found_in_host(const SkillCopy& skill, const SkillInContext& expected,
                          const ContextItem& item, const HostProfile& profile);

}  // namespace reprise
