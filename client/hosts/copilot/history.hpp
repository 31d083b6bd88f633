// Questions that take the whole of Copilot's transcript to answer. They are rare, and only the rows
// that matter to one are parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/transcript/files.hpp"
#include "proto/json.hpp"
#include "proto/session_facts.hpp"

namespace reprise::hosts::copilot {

/// What Copilot has, or will have, in the context that starts from its latest compaction.
struct Kept {
  std::vector<ContextItem> words;  ///< The user's messages that it quotes whole.
  /// The one skill that it quotes: the newest that was loaded before the running turn.
  std::optional<ContextItem> skill;
  /// The one that it quotes instead once the session is resumed: the newest of all.
  std::optional<ContextItem> skill_after_resume;
  std::vector<ContextItem> later_skills;   ///< Loaded since the compaction began.
  std::vector<std::string> later_prompts;  ///< With all that hooks have added.
};

/// The transcript as it stands after a rewind, which cuts its end off.
struct Remainder {
  Timestamp last_turn_ended = 0;
  std::int64_t end = 0;  ///< Of the rows that are as old as the given time, or older.
  std::optional<Timestamp> first_new_row;
};

struct History {
  const Files& files;
  fs::path file;
  std::string agent;  ///< Empty for the main one.

  /// With no compaction, everything counts as later.
  [[nodiscard]] Kept kept() const;

  /// The text of a skill that is loaded again, for which Copilot writes only an id.
  [[nodiscard]] std::optional<std::string> earlier_text(const json::value& reference) const;

  [[nodiscard]] Remainder remainder_up_to(Timestamp time) const;
};

/// Without its text, from the `data` of a row that says that it was invoked.
ContextItem skill_in(const json::value& data);

}  // namespace reprise::hosts::copilot
