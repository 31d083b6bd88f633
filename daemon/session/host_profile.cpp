#include "daemon/session/host_profile.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace reprise {
namespace {

constexpr auto opencode_sources = std::to_array<std::string_view>(
    {"project", "claude-project", "agents-project", "user", "claude-user", "agents-user"});

constexpr HostProfile opencode{
    .listed_sources = opencode_sources,
    .catalog = CatalogMode::brief,
    .how_to_load = "To use one, call use_skill with its name.",
    .how_to_search = "Call get_available_skills with a query to find them.",
    .tool_note =
        "Where this skill names a tool of Claude Code, use OpenCode's: use_skill for Skill, "
        "todowrite for TodoWrite, task for Task, and the lower-case name for Read, Write, Edit, "
        "Bash, Glob, Grep and WebFetch. read_skill_file reads its files, and run_skill_script runs "
        "its scripts.",
};

constexpr HostProfile lectic{
    .how_to_load =
        "To load one, end your message with <use-skill>NAME</use-skill> on a line of its own. Its "
        "text will follow.",
    .how_to_search = "The user can list them with `reprise skills`.",
};

constexpr HostProfile generic{};

constexpr auto profiles = std::to_array<std::pair<std::string_view, const HostProfile*>>({
    {"opencode", &opencode},
    {"lectic", &lectic},
});

}  // namespace

bool HostProfile::lists(const Skill& skill) const {
  return skill.header.well_formed && skill.path.ends_with("/SKILL.md") &&
         std::ranges::find_first_of(skill.sources, listed_sources) != skill.sources.end();
}

const HostProfile& profile_of(std::string_view host) {
  for (const auto& [name, profile] : profiles) {
    if (name == host) return *profile;
  }
  return generic;
}

std::vector<std::string> known_hosts() {
  std::vector<std::string> names;
  names.reserve(profiles.size());
  for (const auto& [name, profile] : profiles) names.emplace_back(name);
  return names;
}

}  // namespace reprise
