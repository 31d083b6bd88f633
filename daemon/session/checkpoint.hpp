// What a compaction clears, kept in case the host does not go through with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "daemon/session/state.hpp"

namespace reprise {

/// It is stored as JSON, so a member that is added after a release must be optional.
struct Checkpoint {
  struct Skill {
    std::string path;
    SkillState state = SkillState::loaded;
    HostCopy host_copy = HostCopy::none;
    std::int64_t from_host = 0;
  };
  std::optional<std::string> compaction_key;
  std::vector<Skill> skills;
  std::vector<std::string> listed;  ///< `Context::listed`; in format 1, each of its lines.
  bool bootstrap_settled = false;
  std::vector<std::int64_t> pins;
  std::vector<std::int64_t> pin_problems;
  std::vector<std::string> suggested;
  std::int64_t spent = 0;
};
BOOST_DESCRIBE_STRUCT(Checkpoint::Skill, (), (path, state, host_copy, from_host))
BOOST_DESCRIBE_STRUCT(Checkpoint, (),
                      (compaction_key, skills, listed, bootstrap_settled, pins, pin_problems,
                       suggested, spent))

Checkpoint checkpoint_of(const SessionState& state);

/// The host did not act on the compaction that began this epoch, so it still has its whole context
/// and is owed what it was owed before. `earlier` is the injections of that context. The epoch
/// keeps its number, and a skill that has been loaded or unloaded since stays so.
SessionState undo(SessionState state, const Checkpoint& checkpoint,
                  std::vector<TrackedInjection> earlier);

}  // namespace reprise
