#pragma once

#include "daemon/replay/workspace.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {

/// Questions about the skills of a directory. They change nothing.
class SkillQueries {
 public:
  explicit SkillQueries(const Workspaces& workspaces) : workspaces_(workspaces) {}

  [[nodiscard]] json::value list(const ListSkills::Params& params) const;
  [[nodiscard]] MatchSkills::Result match(const MatchSkills::Params& params) const;
  [[nodiscard]] GetSkill::Result get(const GetSkill::Params& params) const;
  [[nodiscard]] ReadSkillFile::Result read(const ReadSkillFile::Params& params) const;

 private:
  const Workspaces& workspaces_;
};

}  // namespace reprise
