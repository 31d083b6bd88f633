#pragma once

#include "daemon/replay/fact.hpp"
#include "daemon/replay/workspace.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {

/// The facts that put a skill into a session's work, or take one out.
class Loads {
 public:
  Loads(Database& db, const Workspaces& workspaces) : db_(db), workspaces_(workspaces) {}

  Replay load(Fact& fact, const LoadSkill::Params& params);
  Receipt loaded(Fact& fact, const ReportSkillLoaded::Params& params);
  Receipt observed(Fact& fact, const ReportObserved::Params& params);
  Receipt unload(Fact& fact, const UnloadSkill::Params& params);

  /// As `observed`.
  void observe(Fact& fact, std::vector<ContextItem> given,
               const std::optional<std::vector<ContextItem>>& present);

  /// Loads each skill among Reprise's own `payloads` that the session does not know, as when its
  /// state has been lost since the model asked for that skill.
  void note_given(Fact& fact, const std::vector<ContextItem>& payloads);

  /// Whether the host describes a skill of this name to the model by itself.
  [[nodiscard]] bool host_lists(const Session& session, const std::string& name) const;

 private:
  Database& db_;
  const Workspaces& workspaces_;
};

}  // namespace reprise
