// Decides what a session's context lacks.
//
// One rule serves every event: issue what should be in the context and has not been dealt with in
// this epoch. At a first message that is the bootstrap and the catalog; after a compaction it is
// those and the skills; at a later message it is usually nothing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "daemon/session/host_profile.hpp"
#include "daemon/session/memory.hpp"
#include "daemon/session/pin.hpp"
#include "daemon/session/session.hpp"
#include "daemon/session/task.hpp"
#include "daemon/skills/catalog.hpp"
#include "proto/replay.hpp"

namespace reprise {

/// All that the planner looks at besides the session.
struct Surroundings {
  const Catalog& catalog;
  const Settings& settings;
  const HostProfile& profile;
  /// The skill at a path as it is now, if it is usable.
  std::function<std::optional<SkillCopy>(const std::string& path)> read_skill;
  std::vector<Pin> pins;  ///< With their files as they are now.
  Task task;
  std::string_view prompt;  ///< Of a later message, to suggest skills by.
};

struct Plan {
  std::vector<Injection> injections;  ///< In order, without ids and anchors.
  std::vector<Omission> omitted;
};

/// Plans what is due, within the budget, and notes in `memory` that it has been dealt with.
/// A skill is whole or absent.
Plan plan_replay(const Session& session, Memory& memory, const Surroundings& surroundings);

/// Notes in `memory` that the context already holds a catalog.
void assume_listed(const Session& session, Memory& memory, const Surroundings& surroundings);

}  // namespace reprise
