// A project's place among the worktrees of its git repository.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace reprise {

/// What all worktrees of one repository have in common: the main one, or a bare repository itself.
/// For a project that is no linked worktree, that is the project.
std::string repository_of(const std::string& project);

/// The repository of `project`, and then all its linked worktrees.
std::vector<std::string> worktrees_of(const std::string& project);

/// Nothing outside a repository, and where no branch is checked out.
std::optional<std::string> branch_of(const std::string& project);

}  // namespace reprise
