// A session's skills, and how much of what belongs in its context has been dealt with in this
// epoch. The planner issues the rest.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/enum.hpp>

#include "daemon/skills/skill_copy.hpp"

namespace reprise {

enum class SkillState : std::uint8_t {
  due,       ///< Not in the context, and the planner has yet to decide for good.
  loaded,    ///< In the context, or on its way there.
  left_out,  ///< The planner decided against it for this epoch.
  unloaded,  ///< Kept only so that a host's history cannot bring it back.
};
BOOST_DESCRIBE_ENUM(SkillState, due, loaded, left_out, unloaded)

/// Whether a host that restores skills by itself has this one.
enum class HostCopy : std::uint8_t {
  none,
  in_memory,  ///< Until the host is restarted.
  restored,   ///< By the last compaction, which put it in the transcript that a restart reads.
};
BOOST_DESCRIBE_ENUM(HostCopy, none, in_memory, restored)

struct RememberedSkill {
  SkillCopy copy;
  SkillState state = SkillState::loaded;
  HostCopy host_copy = HostCopy::none;
  std::size_t from_host = 0;  ///< Bytes of its body that the host is to bring into this epoch.

  bool operator==(const RememberedSkill&) const = default;
};

struct Memory {
  std::vector<RememberedSkill> skills;        ///< In the order of their last real load.
  std::set<std::string, std::less<>> listed;  ///< Names that this epoch's catalogs account for.
  bool bootstrap_settled = false;
  std::vector<std::int64_t> pins;          ///< Those that this epoch has issued.
  std::vector<std::int64_t> pin_problems;  ///< Those whose problem the model has been told of.
  std::vector<std::string> suggested;
  bool task_due = false;   ///< Only from a compaction until its plan, so it is not stored.
  std::int64_t spent = 0;  ///< Tokens of the budget that this epoch has used.

  bool operator==(const Memory&) const = default;

  /// A real load: the skill becomes the newest, as it is now.
  void load(SkillCopy copy, HostCopy host_copy = HostCopy::none);

  void host_restarted();

  /// The context is gone: everything is due again.
  void clear_context();

  /// May be null.
  RememberedSkill* find_by_path(std::string_view real_path);

  /// The newest skill of this name. May be null.
  RememberedSkill* find_by_name(std::string_view name);
};

}  // namespace reprise
