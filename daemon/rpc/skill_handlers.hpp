#pragma once

#include "daemon/rpc/replayer.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {

class SkillHandlers {
 public:
  SkillHandlers(Database& db, const Workspaces& workspaces)
      : db_(db), workspaces_(workspaces), replayer_(db) {}

  [[nodiscard]] ListSkills::Result list(const ListSkills::Params& params) const;
  [[nodiscard]] MatchSkills::Result match(const MatchSkills::Params& params) const;
  [[nodiscard]] GetSkill::Result get(const GetSkill::Params& params) const;
  [[nodiscard]] ReadSkillFile::Result read(const ReadSkillFile::Params& params) const;

  Replay load(Fact& fact, const LoadSkill::Params& params);
  Receipt loaded(Fact& fact, const ReportSkillLoaded::Params& params);
  Receipt unload(Fact& fact, const UnloadSkill::Params& params);

 private:
  void remember(Session& session, SkillCopy skill, HostCopy host_copy);

  Database& db_;
  const Workspaces& workspaces_;
  Replayer replayer_;
};

}  // namespace reprise
