#include "daemon/replay/workspace.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/secrets/mask.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "config/text_file.hpp"
#include "daemon/replay/pin_files.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/skills/skill_folder.hpp"
#include "daemon/store/sessions.hpp"

namespace reprise {
namespace {

/// Throws UnusableSkill.
SkillCopy copy_by_job(BackgroundJobs& jobs, const fs::path& path, const std::string& project) {
  return jobs.on_disk("skill", path.native(), [path, project](Disk disk) {
    if (disk == Disk::hangs) throw UnusableSkill("its folder does not answer");
    return copy_skill(path, project);
  });
}

/// By the real path of its file or its folder.
const LoadedSkill* skill_at(const Work& work, const std::string& real) {
  for (const LoadedSkill& skill : work.skills) {
    if (skill.copy.path == real || skill.copy.folder == real) return &skill;
  }
  return nullptr;
}

RpcError refused(const std::string& name, std::string_view cause) {
  return {ErrorCode::unknown_skill, fmt::format("the skill \"{}\" {}", name, cause)};
}

}  // namespace

Workspace::Workspace(const Services& services, SearchScope scope, std::string project,
                     Rescan rescan)
    : services_(services),
      scope_(std::move(scope)),
      project_(std::move(project)),
      settings_(services.settings.for_host(scope_.host)),
      profile_(profile_of(scope_.host)),
      catalog_(services.library.catalog(scope_, settings_.skills, rescan)) {}

bool Workspace::prepare_suggestions() const {
  if (!settings_.skills.suggest.value_or(profile_.suggest)) return false;
  if (!catalog_->has_matcher())
    jobs().compute("matcher", [catalog = catalog_] { return &catalog->matcher(); });
  return catalog_->has_matcher();  // It may be another catalog's that was built.
}

std::vector<fs::path> Workspace::private_folders() const {
  const Environment variables = scope_.variables();
  std::vector<fs::path> folders;
  if (!profile_.plugin_folder.empty())
    folders.push_back(locate(profile_.folder, variables) / profile_.plugin_folder);
  for (const SkillFolder& each : profile_.skill_folders) {
    const fs::path folder = each.built_in.empty() ? fs::path() : locate(each.place, variables);
    if (!folder.empty()) folders.push_back(folder / each.built_in);
  }
  return folders;
}

PlanInputs Workspace::plan_inputs(Database& db, const Session& session) const {
  return {
      .catalog = *catalog_,
      .settings = settings_,
      .profile = profile_,
      .read_skill =
          [this](const Skill& skill) { return copy_if_usable(skill.path, skill.project); },
      .read_pins =
          [this, &db, session](const std::vector<Pin>& own) {
            return pins_in_force(db, jobs(), session, own, settings_.pins.total_tokens);
          },
      .state_of_file = [this](const SkillCopy& skill) { return state_of_file(skill); },
      .offer = [this](const OfferTerms& terms) { return services_.offers.of(catalog_, terms); }};
}

FileState Workspace::state_of_file(const SkillCopy& skill) const {
  if (skill.observed && !skill.observed->source) return FileState::same;
  const std::string then =
      skill.observed ? skill.observed->source.value_or("") : source_digest(skill.body);
  const auto compare = [path = skill.path, then,
                        is_observed = skill.observed.has_value()](Disk disk) {
    if (disk == Disk::hangs) return FileState::same;
    std::optional<std::string> body;
    if (const auto file = is_observed ? read_instructions(path) : std::nullopt) body = file->body;
    try {
      if (!is_observed) body = read_skill(path).body;
    } catch (const UnusableSkill&) {
      return FileState::gone;
    }
    if (!body) return FileState::gone;
    return source_digest(*body) == then ? FileState::same : FileState::changed;
  };
  return jobs().on_disk("change", skill.path, compare);
}

std::optional<SkillCopy> Workspace::copy_if_usable(const fs::path& path,
                                                   const std::string& project) const {
  try {
    return copy_by_job(jobs(), path, project);
  } catch (const UnusableSkill&) {
    return std::nullopt;
  }
}

const Skill& Workspace::require(const std::string& name, Invoker invoker) const {
  const Skill* skill = catalog_->find(name);
  if (skill == nullptr) throw unknown_skill(name);
  if (skill->excluded) throw refused(name, "is excluded by skills.exclude in the settings");
  if (skill->header.one_shot && invoker == Invoker::model) {
    throw refused(name, "can be invoked only by the user");
  }
  if (skill->explicit_only && invoker == Invoker::model)
    throw refused(name, "is explicit-only, by its agents/openai.yaml");
  return *skill;
}

SkillCopy Workspace::copy_of(const Skill& skill) const {
  try {
    return copy_by_job(jobs(), skill.path, skill.project);
  } catch (const UnusableSkill& unusable) {
    throw refused(skill.name(), fmt::format("cannot be read: {}: {}", skill.path, unusable.what()));
  }
}

std::optional<SkillCopy> Workspace::read(const ContextItem& item, Namesake meant) const {
  const fs::path place = fs::path(scope_.directory) / item.path.value_or("");
  const bool in_project = is_inside(project_, place.lexically_normal()) ||
                          is_inside(scope_.directory, place.lexically_normal());
  std::optional<SkillCopy> copy =
      item.path ? copy_if_usable(place, in_project ? project_ : "") : std::nullopt;
  if (const Skill* skill = item.name ? catalog_->find(*item.name) : nullptr;
      !copy && skill != nullptr) {
    const Skill* own = meant == Namesake::hosts_own
                           ? catalog_->namesake_from(profile_.listed_sources, *skill)
                           : nullptr;
    if (own != nullptr) skill = own;
    copy = copy_if_usable(skill->path, skill->project);
  }
  if (!item.text || item.text->size() > max_text_file_size) return copy;

  if (!copy && item.name && item.path) {
    const fs::path folder = place.filename() == "SKILL.md" ? place.parent_path() : place;
    copy = {.name = one_line(*item.name), .path = folder / "SKILL.md", .folder = folder};
  }
  const std::string body = decode_text(*item.text).text;
  if (copy && trim(copy->body) != trim(body)) copy->body = mask_text(body, copy->body);
  return copy;
}

const LoadedSkill* Workspace::find_loaded(const Work& work, const ContextItem& item) const {
  if (item.path) {
    const fs::path place = fs::path(scope_.directory) / *item.path;
    if (const LoadedSkill* skill = skill_at(work, place)) return skill;
    const auto [real, exists] = jobs().on_disk("path", place.native(), [place](Disk disk) {
      if (disk == Disk::hangs) return std::pair(place.lexically_normal(), false);
      std::error_code error;
      return std::pair(fs::weakly_canonical(place, error), fs::exists(place, error));
    });
    // If another skill is there, its name does not matter.
    if (const LoadedSkill* skill = skill_at(work, real); skill != nullptr || exists) return skill;
  }
  if (!item.name) return nullptr;
  if (item.seen_as == Channel::command) {
    for (const LoadedSkill& skill : work.skills) {
      if (skill.copy.form() == Form::command && skill.copy.name == item.name) return &skill;
    }
    return nullptr;
  }
  if (const LoadedSkill* named = work.find_by_name(*item.name)) return named;
  const Skill* skill = item.seen_as ? nullptr : catalog_->find(*item.name);
  return skill != nullptr ? work.find_by_path(skill->real_path) : nullptr;
}

RpcError Workspace::unknown_skill(const std::string& name) const {
  for (const Problem& problem : catalog_->problems()) {
    if (fs::path(problem.path).parent_path().filename() != name) continue;
    return refused(name, fmt::format("is not usable: {}: {}", problem.path, problem.reason));
  }
  std::string cause =
      scope_.trusted ? "" : "; the host does not trust this project, so its skills are not served";
  for (const Problem& problem : catalog_->problems()) {
    if (problem.path == scope_.directory)
      cause = fmt::format("; {}: {}", problem.path, problem.reason);
  }
  std::vector<std::string> names;
  for (const Skill* skill : catalog_->available()) names.push_back(skill->name());
  return {ErrorCode::unknown_skill, fmt::format("no skill named \"{}\"{}", name, cause),
          near_names(name, names)};
}

Workspace Workspaces::of(const Session& session, Rescan rescan) const {
  return {services_,
          {session.directory, session.host, session.setup, session.trusted},
          session.project,
          rescan};
}

Workspace Workspaces::at(const std::string& directory, const std::optional<std::string>& host,
                         const std::optional<HostSetup>& setup, std::optional<bool> trusted) const {
  SearchScope scope{normal_directory("directory", directory), host.value_or(""),
                    setup.value_or(HostSetup())};
  std::string project = places_.project_at(scope.directory);
  scope.trusted = trusted ? *trusted : store::is_trusted(db_, project, host);
  return {services_, std::move(scope), std::move(project), Rescan::if_changed};
}

}  // namespace reprise
