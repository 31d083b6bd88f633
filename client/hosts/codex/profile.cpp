#include <array>

#include "client/hosts/codex/host.hpp"

namespace reprise::hosts::codex {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"codex-project", ".codex/skills"},
    {"codex-user", "$CODEX_HOME/skills", ".system"},
    {"codex-user", "~/.codex/skills", ".system"},
});

constexpr auto listed_sources = std::to_array<std::string_view>(
    {"agents-project", "codex-project", "agents-user", "codex-user"});

constexpr auto tools = std::to_array<Tool>({
    {"Bash", ToolRole::shell, "command"},  // What hooks call each of the next three.
    {"exec_command", ToolRole::shell, "cmd"},
    {"shell_command", ToolRole::shell, "command"},
    {"shell", ToolRole::shell, "command"},
    {"apply_patch", ToolRole::patcher, "command"},
    {"update_plan", ToolRole::todo_list, "plan"},
});

}  // namespace

constexpr HostProfile profile{
    .name = "codex",
    .title = "Codex",
    .program = "codex",
    .folder = "$CODEX_HOME|~/.codex",
    .skill_folders = skill_folders,
    .skill_rank = 40,
    .plugin_folder = "plugins/cache",
    .listed_sources = listed_sources,
    .lists_group_folders = true,
    .catalog = CatalogMode::unlisted,
    .loads_by_file = true,
    .compacts_at_percent = 95,
    // In its sandbox, a command cannot reach the daemon.
    .wording = {.how_to_load = wording_for_files.how_to_load,
                .how_to_search =
                    "Reprise's MCP tool get_available_skills finds them, if you have it."},
    .session_variable = "CODEX_THREAD_ID",
    .shared_server_flag = "--managed-daemon",
    .tools = tools,
    .drops_answers = true,
    .confirms = true,
};

}  // namespace reprise::hosts::codex
