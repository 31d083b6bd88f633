#include <array>

#include "client/hosts/acme/host.hpp"

namespace reprise::hosts::acme {
constexpr auto skill_folders = std::to_array<SkillFolder>({{"acme-project", ".acme/skills"}});

constexpr HostProfile profile{.name = "acme",
                              .title = "Acme",
                              .program = "acme",
                              .folder = "$ACME_HOME|~/.acme",
                              .skill_folders = skill_folders,
                              .skill_rank = 90};
}  // namespace reprise::hosts::acme
