#include "daemon/replay/workspace.hpp"

#include <utility>

#include <fmt/core.h>

#include "config/text_file.hpp"
#include "daemon/replay/pin_files.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/skills/skill_folder.hpp"
#include "proto/text/lines.hpp"
#include "proto/text/names.hpp"

namespace reprise {
namespace {

std::optional<SkillCopy> copy_if_usable(const std::string& path) {
  try {
    return copy_skill(path);
  } catch (const UnusableSkill&) {
    return std::nullopt;
  }
}

RpcError refused(const std::string& name, std::string_view cause) {
  return {ErrorCode::unknown_skill, fmt::format("the skill \"{}\" {}", name, cause)};
}

}  // namespace

Workspace::Workspace(SkillLibrary& library, const LiveSettings& settings, Viewpoint viewpoint)
    : viewpoint_(std::move(viewpoint)),
      settings_(settings.for_host(viewpoint_.host)),
      profile_(profile_of(viewpoint_.host)),
      catalog_(library.catalog(viewpoint_, settings_.skills)) {}

fs::path Workspace::host_folder() const {
  return locate(profile_.folder, viewpoint_.variables());
}

PlanInputs Workspace::plan_inputs(Database& db, const Session& session) const {
  return {.catalog = *catalog_,
          .settings = settings_,
          .profile = profile_,
          .read_skill = copy_if_usable,
          .read_pins =
              [this, &db, project = session.project](const std::vector<Pin>& own) {
                return pins_in_force(db, project, own, settings_.pins.total_tokens);
              },
          .read_source = [](const std::string& path) -> std::optional<std::string> {
            const std::optional<Instructions> file = read_instructions(path);
            return file ? std::optional(source_digest(file->body)) : std::nullopt;
          }};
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

SkillCopy Workspace::copy_of(const Skill& skill) {
  try {
    return copy_skill(skill.path);
  } catch (const UnusableSkill& unusable) {
    throw refused(skill.name(), fmt::format("cannot be read: {}: {}", skill.path, unusable.what()));
  }
}

std::optional<SkillCopy> Workspace::read(const ContextItem& item, Namesake meant) const {
  const fs::path place = fs::path(viewpoint_.directory) / item.path.value_or("");
  std::optional<SkillCopy> copy = item.path ? copy_if_usable(place) : std::nullopt;
  if (const Skill* skill = item.name ? catalog_->find(*item.name) : nullptr;
      !copy && skill != nullptr) {
    const Skill* own = meant == Namesake::hosts_own
                           ? catalog_->namesake_from(profile_.listed_sources, *skill)
                           : nullptr;
    copy = copy_if_usable((own != nullptr ? own : skill)->path);
  }
  if (!item.text || item.text->size() > max_text_file_size) return copy;

  if (!copy && item.name && item.path) {
    const fs::path folder = place.filename() == "SKILL.md" ? place.parent_path() : place;
    copy = {.name = one_line(*item.name), .path = folder / "SKILL.md", .folder = folder};
  }
  const std::string body = decode_text(*item.text).text;
  if (copy && trim(copy->body) != trim(body)) copy->body = body;
  return copy;
}

const LoadedSkill* Workspace::recall(const Work& work, const ContextItem& item) const {
  if (item.path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::path(viewpoint_.directory) / *item.path, error);
    for (const LoadedSkill& skill : work.skills) {
      if (skill.copy.path == real || skill.copy.folder == real) return &skill;
    }
    // Another skill is there, whatever its name.
    if (fs::exists(real, error)) return nullptr;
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
  std::vector<std::string> names;
  for (const Skill* skill : catalog_->available()) names.push_back(skill->name());
  return {ErrorCode::unknown_skill, fmt::format("no skill named \"{}\"", name),
          near_names(name, names)};
}

Workspace Workspaces::of(const Session& session) const {
  return {library_, settings_, {session.directory, session.host, session.setup}};
}

Workspace Workspaces::fresh(const Session& session) const {
  library_.distrust(session.directory);
  return of(session);
}

Workspace Workspaces::at(const std::string& directory, const std::optional<std::string>& host,
                         const std::optional<HostSetup>& setup) const {
  return {
      library_,
      settings_,
      {normal_directory("directory", directory), host.value_or(""), setup.value_or(HostSetup())}};
}

}  // namespace reprise
