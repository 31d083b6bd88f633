#include "daemon/rpc/skill_queries.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/text/names.hpp"
#include "daemon/skills/skill_folder.hpp"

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

ListSkills::Result listing_of(const Catalog& catalog, const ListSkills::Params& params) {
  const auto wanted = [&](const Skill& skill) {
    if (params.invoker == Invoker::model && !skill.model_may_choose()) return false;
    return !params.denied_skills ||
           !is_denied(*params.denied_skills, skill.name(), skill.real_path);
  };

  ListSkills::Result result{.problems = catalog.problems(), .searched = catalog.searched()};
  const auto most = static_cast<std::size_t>(params.limit.value_or(std::ssize(catalog.all())));
  if (most == 0) return result;
  const std::string query = params.query.value_or("");
  for (const Skill* skill : catalog.search(query)) {
    if (wanted(*skill) && result.skills.size() < most) result.skills.push_back(describe(*skill));
  }
  for (const Skill& skill : catalog.all()) {
    if (result.hidden.size() == most) break;
    if (skill.available() || !wanted(skill) || !matches_query(skill, query)) continue;
    result.hidden.push_back(
        {skill.name(), skill.sources.front(), skill.path,
         skill.excluded ? "excluded by skills.exclude" : "shadowed by " + skill.shadowed_by});
  }
  return result;
}

}  // namespace

json::value SkillQueries::list(const ListSkills::Params& params) const {
  const Workspace workspace =
      workspaces_.at(params.directory, params.host, params.setup, params.trusted);
  return std::move(*workspace.jobs().compute(
      "list", [catalog = workspace.shared_catalog(), params, trusted = workspace.is_trusted()] {
        ListSkills::Result result = listing_of(*catalog, params);
        if (!trusted) result.trusted = false;
        return std::make_shared<json::value>(encode(result));
      }));
}

MatchSkills::Result SkillQueries::match(const MatchSkills::Params& params) const {
  const Workspace workspace =
      workspaces_.at(params.directory, params.host, params.setup, params.trusted);
  return workspace.jobs().compute("match",
                                  [catalog = workspace.shared_catalog(), text = params.text] {
                                    MatchSkills::Result result;
                                    for (const auto& [skill, score] : catalog->suggest(text))
                                      result.matches.push_back({skill->name(), score});
                                    return result;
                                  });
}

GetSkill::Result SkillQueries::get(const GetSkill::Params& params) const {
  const Workspace workspace =
      workspaces_.at(params.directory, params.host, params.setup, params.trusted);
  const Skill& skill = workspace.require(params.name, params.invoker.value_or(Invoker::user));
  SkillCopy copy = workspace.copy_of(skill);
  return {describe(skill), std::move(copy.folder), std::move(copy.scripts), std::move(copy.files)};
}

ReadSkillFile::Result SkillQueries::read(const ReadSkillFile::Params& params) const {
  const Workspace workspace =
      workspaces_.at(params.directory, params.host, params.setup, params.trusted);
  const SkillCopy skill = workspace.copy_of(workspace.require(params.name, Invoker::user));
  try {
    const auto read_it = [folder = skill.folder, file = params.file](Disk disk) {
      if (disk == Disk::hangs)
        throw FileError(file, std::errc::timed_out, "its folder does not answer");
      return read_inside(folder, file);
    };
    return {.text = workspace.jobs().on_disk("file", params.file, read_it)};
  } catch (const FileError& error) {
    std::vector<std::string> files = skill.files;
    files.insert(files.end(), skill.scripts.begin(), skill.scripts.end());
    const bool too_large = error.code() == std::errc::file_too_large;
    throw RpcError(too_large ? ErrorCode::over_limit : ErrorCode::invalid_params,
                   fmt::format("file: {}", error.what()),
                   error.missing() ? near_names(params.file, files) : std::vector<std::string>());
  }
}

}  // namespace reprise
