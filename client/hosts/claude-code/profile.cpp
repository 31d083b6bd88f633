#include <array>

#include "client/hosts/claude-code/host.hpp"

namespace reprise::hosts::claude_code {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"claude-project", ".claude/skills"},
    {"claude-user", "$CLAUDE_CONFIG_DIR/skills"},
    {"claude-user", "~/.claude/skills"},
});

constexpr auto listed_sources =
    std::to_array<std::string_view>({"claude-user", "claude-project", "claude-plugins"});

constexpr auto tools = std::to_array<Tool>({
    {"Skill"},
    {"Read", ToolRole::reader, "file_path"},
    {"Bash", ToolRole::shell, "command"},
    {"Edit", ToolRole::editor, "file_path"},
    {"Write", ToolRole::editor, "file_path"},
    {"MultiEdit", ToolRole::editor, "file_path"},
    {"NotebookEdit", ToolRole::editor, "notebook_path"},
    {"TodoWrite", ToolRole::todo_list, "todos"},
    {"TaskCreate", ToolRole::todo_change, "taskId"},
    {"TaskUpdate", ToolRole::todo_change, "taskId"},
});

constexpr auto placeholders = std::to_array<Placeholder>({
    {.start = "${CLAUDE_"},
    {.start = "$ARGUMENTS", .characters = 500},
    {.start = "!`", .characters = 2000, .begins_word = true},  // A command's output.
});

}  // namespace

constexpr HostProfile profile{
    .name = "claude-code",
    .title = "Claude Code",
    .program = "claude",
    .folder = "$CLAUDE_CONFIG_DIR|~/.claude",
    .skill_folders = skill_folders,
    .skill_rank = 20,
    .find_plugins = find_plugins,
    .listed_sources = listed_sources,
    .catalog = CatalogMode::unlisted,
    .loads_by_file = true,
    .wording = {.how_to_load = wording_for_files.how_to_load,
                .how_to_search =
                    "Reprise's MCP tool get_available_skills finds them, if you have it.",
                .restore_note =
                    "With this text the skill is complete, so there is no need to reload it.\n"},
    .session_variable = "CLAUDE_CODE_SESSION_ID",
    .project_variable = "CLAUDE_PROJECT_DIR",
    .tools = tools,
    .restores =
        Restores{.each = 20'000, .in_all = 100'000, .cut_note = 100, .placeholders = placeholders},
    // The tokens are what twelve hooks hold, less what their tags and line ends waste.
    .cap = Cap{.characters = 9'900, .hooks = 12, .tokens_in_all = 27'000},
    .restores_plan = true,
    .confirms = true,
};

}  // namespace reprise::hosts::claude_code
