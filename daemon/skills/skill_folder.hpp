// What is in one skill's folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/skills/skill_copy.hpp"

namespace reprise {

namespace fs = std::filesystem;

/// The entries of `folder` by name, without `.git` and `node_modules`. Reading uses up `allowance`,
/// which is what keeps an enormous tree from stalling the daemon. Throws FileError.
std::vector<fs::directory_entry> list_folder(const fs::path& folder, std::size_t& allowance);

/// The SKILL.md among `entries`, in any letter case.
std::optional<fs::path> find_skill_file(const std::vector<fs::directory_entry>& entries);

bool is_inside(const fs::path& folder, const fs::path& path);

inline constexpr std::string_view other_project_cause =
    "it is a link to other projects; if that is meant, add the folder to skills.paths";

/// Whether a link in `project` that leads to `real` shows a folder above that project, or the
/// skills of another one. An empty `project` has no edge.
bool reaches_other_project(const fs::path& real, const fs::path& project);

/// A cloned project may have a link to any private file. Throws UnusableSkill unless `real_file` is
/// inside `project`, or is a SKILL.md of no other project. An empty `project` lets all pass.
void require_no_escape(const fs::path& real_file, const fs::path& project);

/// Reads the skill whose SKILL.md or folder is at `path`, in `project` unless that is empty. Throws
/// UnusableSkill.
SkillCopy copy_skill(const fs::path& path, const fs::path& project);

/// The text of `file` in `folder`, which is a real path. Throws FileError for a file outside it,
/// by `..` or by symlink, and for a hidden one.
std::string read_inside(const fs::path& folder, std::string_view file);

/// `path` itself, or for a folder its SKILL.md if it has one.
std::optional<fs::path> skill_file_at(const fs::path& path);

/// Fills in the scripts and files of the skill's folder.
void list_resources(SkillCopy& skill);

}  // namespace reprise
