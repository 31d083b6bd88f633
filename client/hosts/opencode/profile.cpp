#include <array>

#include "client/hosts/opencode/host.hpp"
#include "client/hosts/opencode/tools.hpp"

namespace reprise::hosts::opencode {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({
    {"project", ".opencode/skills"},
    {"user", "$XDG_CONFIG_HOME/opencode/skills"},
    {"user", "~/.config/opencode/skills"},
});

constexpr auto listed_sources = std::to_array<std::string_view>(
    {"project", "claude-project", "agents-project", "user", "claude-user", "agents-user"});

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
    .wording = wording,
    .session_variable = "OPENCODE_SESSION_ID",
    .tools = tools,
    .hides_holds = true,
};

}  // namespace reprise::hosts::opencode
