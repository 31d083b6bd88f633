#include "daemon/replay/loads.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "base/text/names.hpp"
#include "daemon/replay/observed_loads.hpp"
#include "daemon/replay/observed_reads.hpp"
#include "daemon/replay/outbox.hpp"
#include "daemon/replay/state_change.hpp"
#include "daemon/session/payload.hpp"
#include "daemon/session/transitions.hpp"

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

LoadedSkill given_at(Timestamp time, SkillCopy copy, HostCopy host_copy = HostCopy::none) {
  return {.copy = std::move(copy), .host_copy = host_copy, .first_given = time, .last_given = time};
}

/// In their order, since a text may add to an earlier one. `now` is for an item without a time.
std::vector<ObservedSkill> skills_among(std::span<const ContextItem> given, SessionState state,
                                        Timestamp now, const SkillLocations& locations, Disk disk) {
  std::vector<ObservedSkill> all;
  for (const ContextItem& item : given) {
    note_progress();
    const Timestamp time = item.at.value_or(now);
    std::vector<ObservedSkill> skills;
    if (item.seen_as == Channel::output) {
      skills = skills_read_in(item, time, state, locations, disk);
    } else if (std::optional<ObservedSkill> found = skill_loaded_by(item, time, state, disk)) {
      skills.push_back(std::move(*found));
    }
    for (ObservedSkill& found : skills) {
      state = reprise::observe(std::move(state), found);
      all.push_back(std::move(found));
    }
  }
  return all;
}

}  // namespace

Replay Loads::load(Fact& fact, const LoadSkill::Params& params) {
  if (fact.repeat) return hand_over(db_, fact);
  const Workspace workspace = workspaces_.of(fact.session);
  const Invoker invoker = params.invoker.value_or(Invoker::user);
  SkillCopy skill = workspace.copy_of(workspace.require(params.name, invoker));
  if (invoker == Invoker::model && is_denied(fact.session.denied_skills, skill.name, skill.path)) {
    throw RpcError(ErrorCode::unknown_skill,
                   fmt::format("the skill \"{}\" is denied by the host's permissions", skill.name));
  }
  Injection injection = loaded_skill(skill, workspace.profile());
  injection.anchor = fact.key;
  StateChange change(db_, fact);
  change.commit(reprise::load(change.before(), given_at(fact.time, std::move(skill))));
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
      params.uncaptured == true
          ? uncaptured_skill(params.name)
          : workspace.read({.name = params.name, .path = params.path, .text = params.text},
                           by_reading ? Namesake::offered : Namesake::hosts_own);
  if (!skill || (params.by_mention == true && !host_lists_it(workspace, params.name)) ||
      (by_reading && !was_offered(workspace, *skill))) {
    throw workspace.unknown_skill(params.name);
  }
  StateChange change(db_, fact);
  if (params.uncaptured == true && change.before().work.find_by_name(skill->name) != nullptr)
    return fact.receipt();
  change.commit(reprise::load(
      change.before(),
      given_at(fact.time, std::move(*skill), by_reading ? HostCopy::none : HostCopy::in_memory)));
  return fact.receipt();
}

Receipt Loads::observed(Fact& fact, const ReportObserved::Params& params) {
  if (!fact.repeat) observe(fact, params.given, params.present);
  return fact.receipt();
}

void Loads::note_given(Fact& fact, const std::vector<ContextItem>& payloads) {
  if (std::ranges::count(payloads, Kind::skill, &ContextItem::kind) == 0) return;
  const Workspace workspace = workspaces_.of(fact.session);
  StateChange change(db_, fact);
  SessionState state = change.before();
  // A replay has the newest first.
  for (const ContextItem& payload : std::views::reverse(payloads)) {
    if (payload.kind != Kind::skill || workspace.find_loaded(state.work, payload) != nullptr)
      continue;
    if (std::optional<SkillCopy> skill = workspace.read({.name = payload.name}, Namesake::offered))
      state = reprise::observe(std::move(state), {given_at(fact.time, std::move(*skill))});
  }
  if (state.work.skills.size() != change.before().work.skills.size())
    change.commit(std::move(state));
}

bool Loads::host_lists(const Session& session, const std::string& name) const {
  return host_lists_it(workspaces_.of(session), name);
}

void Loads::observe(Fact& fact, std::vector<ContextItem> given,
                    const std::optional<std::vector<ContextItem>>& present) {
  const Workspace workspace = workspaces_.of(fact.session);
  StateChange change(db_, fact);
  SessionState state = change.before();
  const auto find = [state, texts = std::move(given), now = fact.time,
                     locations =
                         SkillLocations{workspace.shared_catalog(), workspace.private_folders()}](
                        Disk disk) { return skills_among(texts, state, now, locations, disk); };
  bool lacks_some = false;
  // A session's calls take turns, so its state is the same in each try.
  for (ObservedSkill& found :
       workspace.jobs().on_disk("observed skills", std::to_string(fact.searches++), find)) {
    // What a host may have restored by itself waits until its transcript shows that.
    lacks_some = lacks_some || (found.skill.last_given < state.session.compacted_at &&
                                found.skill.host_copy == HostCopy::none);
    state = reprise::observe(std::move(state), std::move(found));
  }

  const PlanInputs inputs = workspace.plan_inputs(db_, fact.session);
  if (present) {
    const std::vector<std::string> paths = skills_seen_in(*present, state.work, workspace);
    const Observation seen{.skills = observe_items(state, {}, paths).skills};
    Outcome outcome = reconcile(std::move(state), seen, inputs);
    lacks_some = lacks_some || !outcome.missing.empty();
    state = std::move(outcome.state);
  }
  if (lacks_some && state.session.setup_complete)
    state = settle(std::move(state), fact.key, inputs).state;
  change.commit(std::move(state));
}

Receipt Loads::unload(Fact& fact, const UnloadSkill::Params& params) {
  if (fact.repeat) return fact.receipt();
  StateChange change(db_, fact);
  const Work& work = change.before().work;
  const LoadedSkill* meant = workspaces_.of(fact.session).find_loaded(work, {.name = params.name});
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
