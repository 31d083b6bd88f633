// Decides what a session's context lacks.
//
// One rule serves every event: issue what should be in the context and has not been dealt with in
// this epoch. At a first message that is the bootstrap and the catalog; after a compaction it is
// those and the skills; at a later message it is usually nothing.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/host_profile.hpp"
#include "config/settings.hpp"
#include "daemon/session/offer.hpp"
#include "daemon/session/state.hpp"
#include "daemon/skills/catalog.hpp"
#include "proto/replay.hpp"

namespace reprise {

enum class FileState : std::uint8_t { same, changed, gone };

/// All that the planner looks at besides the session.
struct PlanInputs {
  const Catalog& catalog;
  const Settings& settings;
  const HostProfile& profile;
  /// A skill as it is now, if it is usable.
  std::function<std::optional<SkillCopy>(const Skill&)> read_skill;
  /// All the pins that apply to a session with these of its own, with their files as they are now.
  std::function<std::vector<Pin>(const std::vector<Pin>& own)> read_pins;
  std::string_view prompt;   ///< Of a later message, to suggest skills by.
  std::string_view summary;  ///< That the context starts from, if it is known.
  bool in_parts = true;  ///< False for a person, who reads a replay whole whatever its host's cap.
  /// Whether a loaded skill's file is still what it was.
  std::function<FileState(const SkillCopy&)> state_of_file;
  /// `make_offer` for `catalog`, or an earlier result of that.
  std::function<std::shared_ptr<const Offer>(const OfferTerms&)> offer;
};

struct Plan {
  std::vector<Injection> injections;  ///< In order, without ids and anchors.
  std::vector<Omission> omitted;
};

/// Plans what is due, within the budget and the host's cap, and notes in the context that it has
/// been dealt with. A skill is whole or absent.
Plan plan_replay(SessionState& state, const PlanInputs& inputs);

/// Whether the host's rules keep a skill that was loaded from being restored.
bool is_barred(const Session& session, const SkillCopy& skill);

/// Notes that the context holds the pin of this name.
void assume_pinned(std::string_view name, SessionState& state, const PlanInputs& inputs);

/// Notes that the context holds a payload of this kind, though this epoch may not have issued it.
void assume_issued(Kind kind, SessionState& state, const PlanInputs& inputs);

}  // namespace reprise
