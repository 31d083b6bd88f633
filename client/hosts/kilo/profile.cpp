#include <array>

#include "client/hosts/kilo/host.hpp"
#include "client/hosts/opencode/tools.hpp"

namespace reprise::hosts::kilo {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"kilo-project", ".kilo/skills"},
    {"kilo-project", ".kilocode/skills"},
    {"kilo-user", "$XDG_CONFIG_HOME/kilo/skills"},
    {"kilo-user", "~/.config/kilo/skills"},
    {"kilo-user", "~/.kilo/skills"},
    {"kilo-user", "~/.kilocode/skills"},
});

constexpr auto listed_sources =
    std::to_array<std::string_view>({"kilo-project", "claude-project", "agents-project",
                                     "kilo-user", "claude-user", "agents-user"});

}  // namespace

constexpr HostProfile profile{
    .name = "kilo",
    .title = "Kilo",
    .program = "kilo",
    .folder = "$KILO_CONFIG_DIR|$XDG_CONFIG_HOME/kilo|~/.config/kilo",
    .skill_folders = skill_folders,
    .skill_rank = 70,
    .listed_sources = listed_sources,
    .lists_group_folders = true,
    .catalog = CatalogMode::brief,
    .suggest = true,
    .wording = opencode::wording,
    .session_variable = "KILO_SESSION_ID",
    .tools = opencode::tools,
    .hides_holds = true,
};

}  // namespace reprise::hosts::kilo
