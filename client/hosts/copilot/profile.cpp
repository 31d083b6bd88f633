#include <array>

#include "client/hosts/copilot/host.hpp"

namespace reprise::hosts::copilot {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"copilot-project", ".github/skills"},
    {"copilot-user", "$COPILOT_HOME/skills|~/.copilot/skills"},
});

constexpr auto listed_sources = std::to_array<std::string_view>(
    {"copilot-project", "agents-project", "claude-project", "copilot-user", "agents-user"});

constexpr auto tools = std::to_array<Tool>({
    {"bash", ToolRole::shell, "command"},
    {"view", ToolRole::reader, "path"},
    {"create", ToolRole::editor, "path"},
    {"edit", ToolRole::editor, "path"},
    {"apply_patch", ToolRole::patcher, "input"},
    {"sql", ToolRole::todo_sql, "query"},
});

}  // namespace

constexpr HostProfile profile{
    .name = "copilot",
    .title = "Copilot CLI",
    .program = "copilot",
    .folder = "$COPILOT_HOME|~/.copilot",
    .skill_folders = skill_folders,
    .skill_rank = 65,
    .plugin_folder = "installed-plugins",
    .listed_sources = listed_sources,
    .lists_group_folders = true,
    .catalog = CatalogMode::unlisted,
    .loads_by_file = true,
    .compacts_at_percent = 80,
    .wording = {.how_to_load = wording_for_files.how_to_load,
                .how_to_search =
                    "Reprise's MCP tool get_available_skills finds them, if you have it."},
    .session_variable = "COPILOT_AGENT_SESSION_ID",
    .one_prompt_flags = "-p --prompt",
    .server_flags = "--acp --headless --server",
    .tools = tools,
    .drops_answers = true,
};

}  // namespace reprise::hosts::copilot
