// A folder's project, and that one's place among the worktrees of its git repository.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/os/watch.hpp"

namespace reprise {

/// The real path of `directory`, then its parents up to the git root if there is one. A repository
/// of dotfiles in the home folder does not count. `watch` may be null.
std::vector<std::filesystem::path> up_to_git_root(const std::filesystem::path& directory,
                                                  Watch* watch);

/// The git root of `directory`, else the directory, as a real path.
std::filesystem::path project_of(const std::filesystem::path& directory);

/// What all worktrees of one repository have in common: the main one, or a bare repository itself.
/// For a project that is no linked worktree, that is the project.
std::string repository_of(const std::string& project);

/// The repository of `project`, and then all its linked worktrees.
std::vector<std::string> worktrees_of(const std::string& project);

/// Nothing outside a repository, and where no branch is checked out.
std::optional<std::string> branch_of(const std::string& project);

}  // namespace reprise
