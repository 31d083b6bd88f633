// The tools of OpenCode and of its forks, and what the model is told of them.
#pragma once

#include <array>

#include "config/host_profile.hpp"

namespace reprise::hosts::opencode {

inline constexpr auto tools = std::to_array<Tool>({
    {"bash", ToolRole::shell, "command"},
    {"read", ToolRole::reader, "filePath"},
    {"edit", ToolRole::editor, "filePath"},
    {"write", ToolRole::editor, "filePath"},
    {"apply_patch", ToolRole::patcher, "patchText"},
    {"todowrite", ToolRole::todo_list, "todos"},
});

inline constexpr Wording wording{
    .how_to_load = "To use one, call use_skill with its name.",
    .how_to_search = "Call get_available_skills with a query to find them.",
    .tool_note =
        "Where this skill names a tool of Claude Code, use your own: use_skill for "
        "Skill, todowrite for TodoWrite, task for Task, and the lower-case name for "
        "Read, Write, Edit, Bash, Glob, Grep and WebFetch. read_skill_file reads its "
        "files, and run_skill_script runs its scripts."};

}  // namespace reprise::hosts::opencode
