#include "daemon/skills/skill_folder.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/os/environment.hpp"
#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "config/text_file.hpp"
#include "daemon/skills/skill_file.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_entries_in_skill = 2000;

/// An unreadable part of a skill's folder leaves the rest of the skill usable.
std::vector<fs::directory_entry> entries_or_none(const fs::path& folder, std::size_t& allowance) {
  try {
    return list_folder(folder, allowance);
  } catch (const FileError&) {
    return {};
  }
}

bool is_hidden(const fs::path& name) {
  return name.native().starts_with('.');
}

bool is_worktree_of(const fs::path& project, const fs::path& main) {
  try {
    constexpr std::size_t longest = 8192;
    std::error_code error;
    return fs::is_regular_file(project / ".git", error) &&
           read_file(project / ".git", longest).starts_with("gitdir: " + (main / ".git/").native());
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

bool is_inside(const fs::path& folder, const fs::path& path) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool reaches_other_project(const fs::path& real, const fs::path& project) {
  if (is_inside(project, real)) return false;
  if (is_inside(real, project)) return true;
  for (fs::path folder = real; folder.has_relative_path(); folder = folder.parent_path()) {
    // As in OWNER/.agents/skills.
    if (!folder.filename().native().starts_with("skill") ||
        !is_hidden(folder.parent_path().filename()))
      continue;
    const fs::path owner = folder.parent_path().parent_path();
    std::error_code error;
    return !is_inside(owner, project) && !fs::equivalent(owner, home_folder(), error) &&
           !is_worktree_of(project, owner);
  }
  return false;
}

void require_no_escape(const fs::path& real_file, const fs::path& project) {
  if (is_inside(project, real_file)) return;
  if (ascii_lower(real_file.filename().native()) != "skill.md")
    throw UnusableSkill("it is a link out of the project, to a file that is no SKILL.md");
  if (reaches_other_project(real_file, project))
    throw UnusableSkill(std::string(other_project_cause));
}

void list_resources(SkillCopy& skill) {
  constexpr fs::perms executable =
      fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
  std::size_t allowance = most_entries_in_skill;
  for (std::deque<fs::path> folders{skill.folder}; !folders.empty(); folders.pop_front()) {
    for (const fs::directory_entry& entry : entries_or_none(folders.front(), allowance)) {
      if (is_hidden(entry.path().filename())) continue;
      std::error_code error;
      const bool link = entry.is_symlink(error);
      const fs::path real = link ? fs::canonical(entry, error) : entry.path();
      const fs::file_status status = entry.status(error);
      if (fs::is_directory(status) && !link) folders.push_back(real);
      if (!fs::is_regular_file(status) || real == skill.path || !is_inside(skill.folder, real)) {
        continue;
      }
      const bool script = (status.permissions() & executable) != fs::perms::none;
      (script ? skill.scripts : skill.files)
          .push_back(repair_utf8(entry.path().lexically_relative(skill.folder).string()));
    }
  }
  std::ranges::sort(skill.scripts);
  std::ranges::sort(skill.files);
}

std::vector<fs::directory_entry> list_folder(const fs::path& folder, std::size_t& allowance) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error);
       !error && entry != fs::directory_iterator() && allowance > 0; entry.increment(error)) {
    --allowance;
    const fs::path name = entry->path().filename();
    if (name != ".git" && name != "node_modules") entries.push_back(*entry);
  }
  if (error) throw FileError(folder, static_cast<std::errc>(error.value()), error.message());
  std::ranges::sort(entries, {}, [](const fs::directory_entry& entry) -> const std::string& {
    return entry.path().native();
  });
  return entries;
}

std::optional<fs::path> find_skill_file(const std::vector<fs::directory_entry>& entries) {
  std::optional<fs::path> found;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename().string();
    if (name == "SKILL.md" || (!found && ascii_lower(name) == "skill.md")) found = entry.path();
  }
  return found;
}

std::optional<fs::path> skill_file_at(const fs::path& path) {
  if (std::error_code error; !fs::is_directory(path, error)) return path;
  std::size_t allowance = most_entries_in_skill;
  return find_skill_file(entries_or_none(path, allowance));
}

SkillCopy copy_skill(const fs::path& path, const fs::path& project) {
  const std::optional<fs::path> file = skill_file_at(path);
  if (!file) throw UnusableSkill("the folder has no SKILL.md");

  std::error_code error;
  const fs::path real = fs::canonical(*file, error);
  if (!error) require_no_escape(real, project);
  SkillFile read = read_skill(*file);
  SkillCopy skill{.name = std::move(read.header.name),
                  .path = real,
                  .folder = fs::canonical(file->parent_path(), error).string(),
                  .body = std::move(read.body),
                  .one_shot = read.header.one_shot,
                  .crlf = read.crlf};
  if (skill.path.empty() || skill.folder.empty()) throw UnusableSkill("it was removed just now");
  list_resources(skill);
  return skill;
}

std::string read_inside(const fs::path& folder, std::string_view file) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(folder / file, error);
  if (error) throw FileError(file, static_cast<std::errc>(error.value()), error.message());
  if (!is_inside(folder, real) || file.find('\0') != std::string_view::npos) {
    throw FileError(file, std::errc::permission_denied, "outside the skill's folder");
  }
  // Of a path that does not exist, only the start is resolved: the rest may still hold a symlink.
  if (fs::canonical(real, error) != real) {
    throw FileError(file, std::errc::no_such_file_or_directory, "no such file in the skill");
  }
  // Hosts guard such files as .env, and only their own tools know the user's rules for them.
  if (std::ranges::any_of(real.lexically_relative(folder),
                          [](const fs::path& name) { return name != "." && is_hidden(name); })) {
    throw FileError(real, std::errc::permission_denied,
                    "a hidden file is not served; use your own tool for reading files");
  }
  DecodedText decoded = read_text_file(real);
  if (decoded.text.find('\0') != std::string::npos) {
    throw FileError(file, std::errc::illegal_byte_sequence, "not a text file");
  }
  return std::move(decoded.text);
}

}  // namespace reprise
