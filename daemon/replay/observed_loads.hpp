// Makes a skill of a text that a host says it has loaded. The text is always the host's. The disk
// only adds what stands beside it: the skill's name, its other files, and whether it is one-shot.
#pragma once

#include <optional>
#include <string>

#include "daemon/background/jobs.hpp"
#include "daemon/session/transitions.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// `item` was seen as anything but an output, at `time`. Nothing if the session knows as much.
std::optional<ObservedSkill> skill_loaded_by(const ContextItem& item, Timestamp time,
                                             const SessionState& state, Disk disk);

/// A load of which only the name is known.
SkillCopy uncaptured_skill(const std::string& name);

}  // namespace reprise
