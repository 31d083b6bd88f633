#include <array>

#include "client/hosts/cline/host.hpp"

namespace reprise::hosts::cline {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"cline-project", ".cline/skills"},
    {"cline-project", ".clinerules/skills"},
    {"cline-user", "$CLINE_DIR/skills"},
    {"cline-user", "~/.cline/skills"},
});

constexpr auto listed_sources = std::to_array<std::string_view>(
    {"cline-project", "agents-project", "cline-user", "agents-user"});

/// One call of the first two has several commands or files. The readers make a call of each.
constexpr auto tools = std::to_array<Tool>({
    {"run_commands", ToolRole::shell, "command"},
    {"read_files", ToolRole::reader, "path"},
    {"editor", ToolRole::editor, "path"},
    {"apply_patch", ToolRole::patcher, "input"},
});

}  // namespace

constexpr HostProfile profile{
    .name = "cline",
    .title = "Cline",
    .program = "cline",
    .folder = "$CLINE_DIR|~/.cline",
    .skill_folders = skill_folders,
    .skill_rank = 75,
    .listed_sources = listed_sources,
    .catalog = CatalogMode::unlisted,
    .wording = {.how_to_load = "To use one, call reprise_use_skill with its name.",
                .how_to_search = wording_for_files.how_to_search},
    .shell_mark = "CLINE_CONNECTOR_CLI_LAUNCH",
    .tools = tools,
};

}  // namespace reprise::hosts::cline
