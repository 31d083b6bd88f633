// What a session has done. It outlives a compaction, and a fork gets a copy.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <boost/describe/enum.hpp>

#include "daemon/session/pin.hpp"
#include "daemon/session/task.hpp"
#include "daemon/session/words.hpp"
#include "daemon/skills/skill_copy.hpp"

namespace reprise {

/// Whether a host that restores skills by itself has a copy of this one.
enum class HostCopy : std::uint8_t {
  none,
  in_memory,  ///< Until the host is restarted.
  restored,   ///< By the last compaction, which put it in the transcript that a restart reads.
};
BOOST_DESCRIBE_ENUM(HostCopy, none, in_memory, restored)

struct LoadedSkill {
  SkillCopy copy;
  HostCopy host_copy = HostCopy::none;
  /// The user unloaded it. It is remembered so that a host's history cannot bring it back.
  bool unloaded = false;
  Timestamp first_given = 0;  ///< When the model was first given this text.
  Timestamp last_given = 0;
  std::int64_t idle_epochs = 0;  ///< Compactions since it was last loaded, read in or named.
  bool carried_over = false;     ///< From another session, so its host's record does not have it.

  bool operator==(const LoadedSkill&) const = default;
};

/// The session whose work this one took over.
struct Origin {
  std::string host;
  std::string id;
  std::optional<std::string> summary;  ///< Its latest, masked.
  std::optional<std::string> goal;

  bool operator==(const Origin&) const = default;
};
BOOST_DESCRIBE_STRUCT(Origin, (), (host, id, summary, goal))

struct Work {
  std::vector<LoadedSkill> skills;  ///< In the order of their last load.
  std::vector<Pin> pins;            ///< The session's own, oldest first. No file has been read.
  Task task;
  /// The latest texts that a different one has replaced, oldest first. A rewind may bring one back.
  std::vector<LoadedSkill> replaced;
  Words words;
  std::optional<Origin> origin;

  /// Makes `skill` the newest, in place of an earlier load of the same file.
  void add_skill(LoadedSkill skill);

  /// The host has lost its jobs, and the copies that it kept only in memory.
  void host_restarted();

  /// These may return null. Of several with one name, the newest is found.
  [[nodiscard]] const LoadedSkill* find_by_path(std::string_view real_path) const;
  [[nodiscard]] const LoadedSkill* find_by_name(std::string_view name) const;
  /// The skill that an injection has the text of. One from 0.1.0 has only a name.
  [[nodiscard]] const LoadedSkill* find_for(const Injection& injection) const;
};

}  // namespace reprise
