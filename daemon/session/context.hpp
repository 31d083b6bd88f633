// What one epoch has issued and owes. A compaction starts it empty, and the planner fills it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <boost/describe/enum.hpp>

#include "base/os/clock.hpp"
#include "proto/replay.hpp"

namespace reprise {

enum class SkillState : std::uint8_t {
  due,       ///< Not in the context, and the planner has yet to decide for good.
  loaded,    ///< In the context, or on its way there.
  left_out,  ///< The planner decided against it for this epoch.
};
BOOST_DESCRIBE_ENUM(SkillState, due, loaded, left_out)

struct SkillInContext {
  SkillState state = SkillState::due;
  std::size_t from_host = 0;  ///< Bytes of its body that the host is to bring into this epoch.

  bool operator==(const SkillInContext&) const = default;
};

enum class InjectionState : std::uint8_t {
  owed,
  issued,
  answered,  ///< Issued as the answer to `skills.load`, which a host keeps by itself.
  dropped,
};
BOOST_DESCRIBE_ENUM(InjectionState, owed, issued, answered, dropped)

/// An injection, and how far it has got.
struct TrackedInjection {
  /// Its id is 0 until it is stored. From then on, its text is loaded only on request.
  Injection injection;
  std::int64_t epoch = 0;  ///< The one that it was planned for.
  bool opening = false;    ///< It is part of the replay that began that epoch.
  InjectionState state = InjectionState::owed;
  std::optional<Timestamp> changed;  ///< When its state last did.
  /// Its skill has been loaded or unloaded since, so it is not owed again if it is taken back.
  bool superseded = false;
};

struct Context {
  std::map<std::string, SkillInContext> skills;  ///< By real path. One that is not here is due.
  std::vector<TrackedInjection> injections;      ///< Oldest first.
  std::string listed;  ///< The names that this epoch's catalogs account for, sorted, one a line.
  bool bootstrap_settled = false;
  std::vector<std::int64_t> pins;          ///< The ids of those that this epoch has issued.
  std::vector<std::int64_t> pin_problems;  ///< Those whose problem the model has been told of.
  std::vector<std::string> suggested;
  /// The fingerprints of the messages, and the ids of the commands and subagents, whose text the
  /// host has kept. Also the payloads that it has kept, for when the replay is planned again.
  std::vector<std::string> held;
  /// What has yet to be planned of that which comes only at an epoch's start. It is set just before
  /// a plan, so it is not stored.
  std::set<Kind> due;
  std::int64_t spent = 0;  ///< Tokens of the budget that this epoch has used.

  [[nodiscard]] SkillInContext skill(const std::string& path) const {
    const auto found = skills.find(path);
    return found != skills.end() ? found->second : SkillInContext();
  }
};

}  // namespace reprise
