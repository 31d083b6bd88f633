#pragma once

#include <filesystem>
#include <span>

#include "daemon/skills/root.hpp"
#include "daemon/skills/watch.hpp"

namespace reprise {

/// Adds the skill folders of the Claude Code plugins that are installed, not disabled and in scope.
/// `project` is the working directory and its parents up to the git root, as real paths.
void add_claude_plugins(const std::filesystem::path& claude_folder,
                        std::span<const std::filesystem::path> project, Watch& watch, Roots& found);

}  // namespace reprise
