#include "daemon/rpc/skill_handlers.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "daemon/rpc/checks.hpp"
#include "daemon/session/payload.hpp"
#include "daemon/skills/skill_folder.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/memories.hpp"
#include "proto/file.hpp"
#include "proto/names.hpp"

namespace reprise {
namespace {

SkillInfo describe(const Skill& skill) {
  return {.name = skill.name(),
          .description = skill.header.description,
          .source = skill.sources.front(),
          .path = skill.path,
          .one_shot = skill.header.one_shot,
          .warnings = skill.header.warnings};
}

}  // namespace

ListSkills::Result SkillHandlers::list(const ListSkills::Params& params) const {
  const Workspace workspace = workspaces_.at(params.directory, params.host);
  const Catalog& catalog = workspace.catalog();
  if (params.query != "") check_identifier("query", params.query);
  if (params.denied_skills) check_length("denied_skills", params.denied_skills->size());
  const auto wanted = [&](const Skill& skill) {
    if (params.invoker == Invoker::model && skill.header.one_shot) return false;
    return !params.denied_skills || !matches_rules(*params.denied_skills, skill.name());
  };

  ListSkills::Result result{.problems = catalog.problems(), .searched = catalog.searched()};
  const std::string query = params.query.value_or("");
  for (const Skill* skill : catalog.search(query)) {
    if (wanted(*skill)) result.skills.push_back(describe(*skill));
  }
  for (const Skill& skill : catalog.all()) {
    if (skill.available() || !wanted(skill) || !matches_query(skill, query)) continue;
    result.hidden.push_back(
        {skill.name(), skill.sources.front(), skill.path,
         skill.excluded ? "excluded by skills.exclude" : "shadowed by " + skill.shadowed_by});
  }
  return result;
}

MatchSkills::Result SkillHandlers::match(const MatchSkills::Params& params) const {
  const Workspace workspace = workspaces_.at(params.directory, params.host);
  MatchSkills::Result result;
  for (const auto& [skill, score] : workspace.catalog().suggest(params.text))
    result.matches.push_back({skill->name(), score});
  return result;
}

GetSkill::Result SkillHandlers::get(const GetSkill::Params& params) const {
  const Workspace workspace = workspaces_.at(params.directory, params.host);
  const Skill& skill = workspace.require(params.name, params.invoker.value_or(Invoker::user));
  SkillCopy copy = Workspace::copy_of(skill);
  return {describe(skill), std::move(copy.folder), std::move(copy.scripts), std::move(copy.files)};
}

ReadSkillFile::Result SkillHandlers::read(const ReadSkillFile::Params& params) const {
  check_identifier("file", params.file);
  const Workspace workspace = workspaces_.at(params.directory, params.host);
  const SkillCopy skill = Workspace::copy_of(workspace.require(params.name, Invoker::user));
  try {
    return {.text = read_inside(skill.folder, params.file)};
  } catch (const FileError& error) {
    std::vector<std::string> files = skill.files;
    files.insert(files.end(), skill.scripts.begin(), skill.scripts.end());
    const bool too_large = error.code() == std::errc::file_too_large;
    throw RpcError(too_large ? ErrorCode::over_limit : ErrorCode::invalid_params,
                   fmt::format("file: {}", error.what()),
                   error.missing() ? near_names(params.file, files) : std::vector<std::string>());
  }
}

Replay SkillHandlers::load(Fact& fact, const LoadSkill::Params& params) {
  if (fact.repeat) return replayer_.hand_over(fact);
  Session& session = fact.session;
  const Workspace workspace = workspaces_.of(session);
  const Invoker invoker = params.invoker.value_or(Invoker::user);
  SkillCopy skill = Workspace::copy_of(workspace.require(params.name, invoker));
  if (invoker == Invoker::model && matches_rules(session.denied_skills, skill.name)) {
    throw RpcError(ErrorCode::unknown_skill,
                   fmt::format("the skill \"{}\" is denied by the host's permissions", skill.name));
  }

  Injection injection = loaded_skill(skill, workspace.profile());
  remember(session, std::move(skill), HostCopy::none);
  injection.anchor = fact.key;
  injection.id = store::add_injection(db_, session, injection, false);
  store::set_state(db_, injection, store::InjectionState::answered, fact.call);

  Replay replay = empty_replay(session, false);
  replay.injections.push_back(std::move(injection));
  return replay;
}

Receipt SkillHandlers::loaded(Fact& fact, const ReportSkillLoaded::Params& params) {
  if (fact.repeat) return fact.receipt();
  check_identifier("name", params.name);
  check_identifier("path", params.path);
  const bool by_reading = params.by_reading.value_or(false);
  const Workspace workspace = workspaces_.of(fact.session);
  std::optional<SkillCopy> skill =
      workspace.read({.name = params.name, .path = params.path, .text = params.text}, by_reading);
  if (!skill) throw workspace.unknown_skill(params.name);
  if (params.by_mention == true) {
    const Skill* named = workspace.catalog().find(params.name);
    if (named == nullptr || named->name() != params.name ||
        workspace.profile().own_copy(workspace.catalog(), *named) == nullptr) {
      throw workspace.unknown_skill(params.name);
    }
  }
  if (by_reading) {
    const std::vector<Skill>& known = workspace.catalog().all();
    if (skill->one_shot ||
        std::ranges::find(known, skill->path, &Skill::real_path) == known.end()) {
      throw workspace.unknown_skill(params.name);
    }
  }
  remember(fact.session, std::move(*skill), by_reading ? HostCopy::none : HostCopy::in_memory);
  return fact.receipt();
}

Receipt SkillHandlers::unload(Fact& fact, const UnloadSkill::Params& params) {
  if (fact.repeat) return fact.receipt();
  check_identifier("name", params.name);
  Memory memory = store::load_memory(db_, fact.session);
  const Workspace workspace = workspaces_.of(fact.session);
  RememberedSkill* skill = workspace.recall(memory, {.name = params.name});
  if (skill == nullptr) {
    std::vector<std::string> names;
    names.reserve(memory.skills.size());
    for (const RememberedSkill& each : memory.skills) names.push_back(each.copy.name);
    throw RpcError(ErrorCode::unknown_skill,
                   fmt::format("this session has not loaded a skill named \"{}\"", params.name),
                   near_names(params.name, names));
  }
  skill->state = SkillState::unloaded;
  // A bare name means every skill that was loaded under it.
  for (RememberedSkill& each : memory.skills) {
    if (each.copy.name == params.name) each.state = SkillState::unloaded;
  }
  store::supersede_skill(db_, fact.session, skill->copy.name);
  store::save_memory(db_, fact.session, memory);
  return fact.receipt();
}

void SkillHandlers::remember(Session& session, SkillCopy skill, HostCopy host_copy) {
  session.moved_on = true;
  // The model has it now, so a copy that is still on its way would be a second one.
  store::supersede_skill(db_, session, skill.name);
  Memory memory = store::load_memory(db_, session);
  memory.load(std::move(skill), host_copy);
  store::save_memory(db_, session, memory);
}

}  // namespace reprise
