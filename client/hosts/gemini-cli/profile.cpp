#include <array>

#include "client/hosts/gemini-cli/host.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"gemini-project", ".gemini/skills"},
    {"gemini-user", "$GEMINI_CLI_HOME/.gemini/skills"},
    {"gemini-user", "~/.gemini/skills"},
});

constexpr auto listed_sources = std::to_array<std::string_view>(
    {"agents-project", "gemini-project", "agents-user", "gemini-user"});

constexpr auto tools = std::to_array<Tool>({
    {"activate_skill"},
    {"read_file", ToolRole::reader, "file_path"},
    {"run_shell_command", ToolRole::shell, "command"},
    {"invoke_agent"},
    {"replace", ToolRole::editor, "file_path"},
    {"write_file", ToolRole::editor, "file_path"},
    {"write_todos", ToolRole::todo_list, "todos"},
});

}  // namespace

constexpr HostProfile profile{
    .name = "gemini-cli",
    .title = "Gemini CLI",
    .program = "gemini",
    .folder = "$GEMINI_CLI_HOME/.gemini|~/.gemini",
    .skill_folders = skill_folders,
    .skill_rank = 50,
    .plugin_folder = "extensions",
    .listed_sources = listed_sources,
    .catalog = CatalogMode::unlisted,
    .loads_by_file = true,
    // Its read_file refuses a file that is outside the workspace, or that git ignores.
    .wording = {.how_to_load = "To use one, print the whole of its file with cat.",
                .how_to_search =
                    "Reprise's MCP tool get_available_skills finds them, if you have it."},
    .shell_mark = "GEMINI_CLI",
    .one_prompt_flags = "-p --prompt",
    .server_flags = "--acp --experimental-acp",
    .tools = tools,
    .hides_holds = true,
};

}  // namespace reprise::hosts::gemini_cli
