// Finds the skills in a tool's result. The result decides: a file on disk only says which of its
// lines are a skill's, and in what order they stand.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "daemon/replay/workspace.hpp"
#include "daemon/session/transitions.hpp"

namespace reprise {

/// Where the skills are that the host or Reprise offers. Any other SKILL.md is a file like the
/// rest: the model may be writing it, or reviewing it.
struct SkillLocations {
  std::shared_ptr<const Catalog> catalog;
  std::vector<fs::path> private_folders;  ///< As from `Workspace`.
};

/// The skills and reference files of which `item`, an output seen at `time`, shows more than the
/// header. Each has the lines of its earlier reads too. A skill that it shows, but whose text
/// cannot be taken from it, has the form `uncaptured`.
std::vector<ObservedSkill> skills_read_in(const ContextItem& item, Timestamp time,
                                          const SessionState& state,
                                          const SkillLocations& locations, Disk disk);

/// The paths of the skills in `work` that the observed ones of `items` hold: a load by its path or
/// name, and outputs by having all the skill's lines between them.
std::vector<std::string> skills_seen_in(std::span<const ContextItem> items, const Work& work,
                                        const Workspace& workspace);

}  // namespace reprise
