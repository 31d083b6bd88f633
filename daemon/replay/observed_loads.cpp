#include "daemon/replay/observed_loads.hpp"

#include <algorithm>
#include <utility>

#include "base/secrets/mask.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "config/text_file.hpp"
#include "daemon/skills/output_lines.hpp"
#include "daemon/skills/skill_file.hpp"
#include "daemon/skills/skill_folder.hpp"

namespace reprise {
namespace {

/// Whether a host can have made `text` of `body` by filling in its placeholders and adding lines.
bool is_made_of(std::string_view text, std::string_view body) {
  return std::ranges::all_of(lines_of(body), [&](std::string_view line) {
    const std::size_t at = text.find(line);
    if (at != std::string_view::npos) text.remove_prefix(at + line.size());
    return at != std::string_view::npos || line.find_first_of("$`") != std::string_view::npos;
  });
}

/// The file that the host names, or the first of a command's `files` that has its text.
std::optional<fs::path> file_of(const ContextItem& item, std::string_view text,
                                const fs::path& directory) {
  if (item.path && item.seen_as != Channel::skill) return directory / *item.path;
  if (item.path) {
    const fs::path place = directory / *item.path;
    const fs::path file = skill_file_at(place).value_or(place);
    const bool is_folder = file == place && ascii_lower(place.filename().native()) != "skill.md";
    return is_folder ? place / "SKILL.md" : file;
  }
  for (const std::string& file : item.files.value_or(std::vector<std::string>())) {
    const std::optional<Instructions> read = read_instructions(directory / file);
    if (read && is_made_of(text, read->body)) return directory / file;
  }
  return std::nullopt;
}

/// Adds what the file and its folder say of a skill that has its body and the host's name for it.
void describe(SkillCopy& skill, Observed& observed, const fs::path& file,
              const std::optional<Instructions>& on_disk, const Session& session) {
  std::error_code error;
  skill.path = fs::weakly_canonical(file, error);
  if (error) skill.path = file;
  const bool is_current = on_disk && is_made_of(skill.body, on_disk->body);
  observed.source = source_digest(is_current ? on_disk->body : skill.body);
  if (observed.form == Form::document) {
    skill.name = fs::path(skill.path).lexically_proximate(session.project);
    return;
  }
  skill.one_shot = skill.one_shot || (on_disk && on_disk->one_shot);
  observed.filled_in = !on_disk || on_disk->body != skill.body;
  if (observed.form == Form::command) return;
  skill.folder = fs::weakly_canonical(file.parent_path(), error);
  if (on_disk && !on_disk->name.empty()) skill.name = on_disk->name;
  if (skill.name.empty()) skill.name = file.parent_path().filename();
  list_resources(skill);
}

/// The same for a folder that does not answer.
void describe_by_path(SkillCopy& skill, Observed& observed, fs::path file) {
  if (observed.form == Form::skill) {
    if (ascii_lower(file.filename().native()) != "skill.md") file /= "SKILL.md";
    skill.folder = file.parent_path().lexically_normal();
  }
  skill.path = file.lexically_normal();
  if (skill.name.empty())
    skill.name = fs::path(skill.folder.empty() ? skill.path : skill.folder).filename();
  observed.filled_in = observed.form != Form::document;
}

Form form_of(const ContextItem& item) {
  if (!item.path || item.seen_as == Channel::command) return Form::command;
  return item.seen_as == Channel::instructions ? Form::document : Form::skill;
}

SkillCopy copy_of(const ContextItem& item, std::string_view text, const Session& session,
                  Disk disk) {
  Instructions given = parse_instructions(text);
  SkillCopy skill{.name = one_line(item.name.value_or(given.name)),
                  .body = std::move(given.body),
                  .one_shot = given.one_shot,
                  .crlf = text.find("\r\n") != std::string_view::npos};
  Observed observed{.form = form_of(item), .partial = item.cut_at.has_value()};
  const auto file =
      disk == Disk::answers ? file_of(item, skill.body, session.directory) : std::nullopt;
  const std::optional<Instructions> on_disk = file ? read_instructions(*file) : std::nullopt;
  if (file) {
    describe(skill, observed, *file, on_disk, session);
  } else if (item.path) {
    describe_by_path(skill, observed, session.directory / fs::path(*item.path));
  } else {
    skill.path = uncaptured_skill(skill.name).path;
    observed.filled_in = true;
  }
  if (item.host_lead) {
    const std::string_view start = given.text;
    observed.host_lead = *item.host_lead + utf16_length(start.substr(0, start.find(skill.body)));
  }
  // Its arguments, and the output of its commands, are in no file.
  if (observed.filled_in) skill.body = mask_text(skill.body, on_disk ? on_disk->text : "");
  observed.despite_rules = is_denied(session.denied_skills, skill.name, skill.path);
  skill.observed = std::move(observed);
  return skill;
}

/// Whether `skill` adds nothing to one that is `known`, as when a transcript is read again.
bool is_old_news(const LoadedSkill& skill, const LoadedSkill& known) {
  const bool has_same_text =
      known.copy.name == skill.copy.name && known.copy.body == skill.copy.body;
  if (has_same_text) return skill.last_given <= known.last_given;
  return known.copy.path == skill.copy.path && skill.last_given < known.last_given;
}

}  // namespace

std::optional<ObservedSkill> skill_loaded_by(const ContextItem& item, Timestamp time,
                                             const SessionState& state, Disk disk) {
  const std::string name = item.name.value_or(fs::path(item.path.value_or("")).filename());
  const bool has_text =
      item.text && !is_blank(*item.text) && item.text->size() <= max_text_file_size;
  if (name.empty() || (!has_text && state.work.find_by_name(name) != nullptr)) return std::nullopt;
  if (!has_text && item.seen_as == Channel::instructions) return std::nullopt;
  LoadedSkill skill{
      .copy = has_text ? copy_of(item, *item.text, state.session, disk) : uncaptured_skill(name),
      .host_copy = item.host_lead ? HostCopy::in_memory : HostCopy::none,
      .first_given = time,
      .last_given = time};
  if (item.host_restores == true) {
    // The host's own copy after a compaction is no new load, and may be cut.
    if (const LoadedSkill* known = state.work.find_by_path(skill.copy.path)) skill = *known;
    skill.host_copy = HostCopy::restored;
    return ObservedSkill{std::move(skill), false};
  }
  const auto knows_it = [&](const LoadedSkill& known) { return is_old_news(skill, known); };
  if (std::ranges::any_of(state.work.skills, knows_it)) return std::nullopt;
  return ObservedSkill{std::move(skill)};
}

SkillCopy uncaptured_skill(const std::string& name) {
  return {.name = one_line(name),
          .path = "name:" + one_line(name),
          .observed = Observed{.form = Form::uncaptured}};
}

}  // namespace reprise
