#include "daemon/replay/loads.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "daemon/replay/outbox.hpp"
#include "daemon/replay/state_change.hpp"
#include "daemon/session/payload.hpp"
#include "daemon/session/transitions.hpp"
#include "proto/text/names.hpp"

namespace reprise {
namespace {

bool host_lists_it(const Workspace& workspace, const std::string& name) {
  const Skill* named = workspace.catalog().find(name);
  return named != nullptr && named->name() == name &&
         workspace.catalog().namesake_from(workspace.profile().listed_sources, *named) != nullptr;
}

bool was_offered(const Workspace& workspace, const SkillCopy& skill) {
  const std::vector<Skill>& known = workspace.catalog().all();
  return !skill.one_shot && std::ranges::find(known, skill.path, &Skill::real_path) != known.end();
}

}  // namespace

Replay Loads::load(Fact& fact, const LoadSkill::Params& params) {
  if (fact.repeat) return hand_over(db_, fact);
  const Workspace workspace = workspaces_.of(fact.session);
  const Invoker invoker = params.invoker.value_or(Invoker::user);
  SkillCopy skill = Workspace::copy_of(workspace.require(params.name, invoker));
  if (invoker == Invoker::model && matches_rules(fact.session.denied_skills, skill.name)) {
    throw RpcError(ErrorCode::unknown_skill,
                   fmt::format("the skill \"{}\" is denied by the host's permissions", skill.name));
  }
  Injection injection = loaded_skill(skill, workspace.profile());
  injection.anchor = fact.key;
  StateChange change(db_, fact);
  change.commit(reprise::load(change.before(), {std::move(skill)}));
  injection.id = store::add_injection(db_, fact.session, {injection, fact.session.epoch});
  store::mark_taken(db_, injection, InjectionState::answered, fact.call);

  Replay replay = empty_replay(fact.session, false);
  replay.injections.push_back(std::move(injection));
  return replay;
}

Receipt Loads::loaded(Fact& fact, const ReportSkillLoaded::Params& params) {
  if (fact.repeat) return fact.receipt();
  const bool by_reading = params.by_reading.value_or(false);
  const Workspace workspace = workspaces_.of(fact.session);
  std::optional<SkillCopy> skill =
      workspace.read({.name = params.name, .path = params.path, .text = params.text},
                     by_reading ? Namesake::offered : Namesake::hosts_own);
  if (!skill || (params.by_mention == true && !host_lists_it(workspace, params.name)) ||
      (by_reading && !was_offered(workspace, *skill))) {
    throw workspace.unknown_skill(params.name);
  }
  StateChange change(db_, fact);
  change.commit(reprise::load(
      change.before(), {std::move(*skill), by_reading ? HostCopy::none : HostCopy::in_memory}));
  return fact.receipt();
}

Receipt Loads::unload(Fact& fact, const UnloadSkill::Params& params) {
  if (fact.repeat) return fact.receipt();
  StateChange change(db_, fact);
  const Work& work = change.before().work;
  const LoadedSkill* meant = workspaces_.of(fact.session).recall(work, {.name = params.name});
  std::vector<std::string> names;
  std::vector<std::string> paths;
  for (const LoadedSkill& skill : work.skills) {
    names.push_back(skill.copy.name);
    // A bare name means every skill that was loaded under it.
    if (&skill == meant || skill.copy.name == params.name) paths.push_back(skill.copy.path);
  }
  if (paths.empty()) {
    throw RpcError(ErrorCode::unknown_skill,
                   fmt::format("this session has not loaded a skill named \"{}\"", params.name),
                   near_names(params.name, names));
  }
  change.commit(reprise::unload(change.before(), paths));
  return fact.receipt();
}

}  // namespace reprise
