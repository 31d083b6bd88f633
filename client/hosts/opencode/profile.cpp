#include <array>

#include "client/hosts/opencode/host.hpp"

namespace reprise::hosts::opencode {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"project", ".opencode/skills"},
    {"user", "$XDG_CONFIG_HOME/opencode/skills"},
    {"user", "~/.config/opencode/skills"},
});

constexpr auto listed_sources = std::to_array<std::string_view>(
    {"project", "claude-project", "agents-project", "user", "claude-user", "agents-user"});

constexpr auto tools = std::to_array<Tool>({
    {"bash", ToolRole::shell, "command"},
    {"read", ToolRole::reader, "filePath"},
    {"edit", ToolRole::editor, "filePath"},
    {"write", ToolRole::editor, "filePath"},
    {"apply_patch", ToolRole::patcher, "patchText"},
    {"todowrite", ToolRole::todo_list, "todos"},
});

}  // namespace

constexpr HostProfile profile{
    .name = "opencode",
    .title = "OpenCode",
    .program = "opencode",
    .folder = "$OPENCODE_CONFIG_DIR|$XDG_CONFIG_HOME/opencode|~/.config/opencode",
    .skill_folders = skill_folders,
    .skill_rank = 10,
    .listed_sources = listed_sources,
    .lists_group_folders = true,
    .catalog = CatalogMode::brief,
    .suggest = true,
    .wording = {.how_to_load = "To use one, call use_skill with its name.",
                .how_to_search = "Call get_available_skills with a query to find them.",
                .tool_note =
                    "Where this skill names a tool of Claude Code, use OpenCode's: use_skill for "
                    "Skill, todowrite for TodoWrite, task for Task, and the lower-case name for "
                    "Read, Write, Edit, Bash, Glob, Grep and WebFetch. read_skill_file reads its "
                    "files, and run_skill_script runs its scripts."},
    .session_variable = "OPENCODE_SESSION_ID",
    .tools = tools,
};

}  // namespace reprise::hosts::opencode
