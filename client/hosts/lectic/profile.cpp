#include <array>

#include "client/hosts/lectic/host.hpp"
#include "client/lib/lectic_summarizer.hpp"

namespace reprise::hosts::lectic {
namespace {

constexpr auto skill_folders = std::to_array<SkillFolder>({{"lectic", lectic_data_place}});

/// The reader gives this name to each tool that runs a program.
constexpr auto tools = std::to_array<Tool>({{"exec", ToolRole::shell, "command"}});

}  // namespace

constexpr HostProfile profile{
    .name = "lectic",
    .title = "Lectic",
    .program = "lectic",
    .folder = lectic_config_place,
    .skill_folders = skill_folders,
    .skill_rank = 60,
    .needs_summarizer = true,
    .wording = {.how_to_load = "To load one, end your message with <use-skill>NAME</use-skill> on "
                               "a line of its own. Its text will follow.",
                .how_to_search = "The user can list them with `reprise skills`."},
    .shell_mark = "LECTIC_FILE",
    .tools = tools,
    .holds_calls = false,
};

}  // namespace reprise::hosts::lectic
