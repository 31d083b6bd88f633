#include <array>

#include "client/hosts/pi/host.hpp"

namespace reprise::hosts::pi {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"pi-project", ".pi/skills"},
    {"pi-user", "$PI_CODING_AGENT_DIR/skills"},
    {"pi-user", "~/.pi/agent/skills"},
});

constexpr auto listed_sources =
    std::to_array<std::string_view>({"pi-project", "agents-project", "pi-user", "agents-user"});

constexpr auto tools = std::to_array<Tool>({
    {"bash", ToolRole::shell, "command"},
    {"read", ToolRole::reader, "path"},
    {"edit", ToolRole::editor, "path"},
    {"write", ToolRole::editor, "path"},
});

}  // namespace

constexpr HostProfile profile{
    .name = "pi",
    .title = "pi",
    .program = "pi",
    .folder = "$PI_CODING_AGENT_DIR|~/.pi/agent",
    .skill_folders = skill_folders,
    .skill_rank = 58,
    .listed_sources = listed_sources,
    .lists_group_folders = true,
    .catalog = CatalogMode::unlisted,
    .loads_by_file = true,
    .wording = wording_for_files,
    .session_variable = "PI_SESSION_ID",
    .tools = tools,
};

}  // namespace reprise::hosts::pi
