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
    .suggest = true,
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

constexpr std::string_view read_the_file = "To use one, read the whole of its file.";
constexpr std::string_view ask_the_command = "The command `reprise skills --json WORD` finds them.";

constexpr auto claude_code_sources =
    std::to_array<std::string_view>({"claude-user", "claude-project", "claude-plugins"});

constexpr HostProfile claude_code{
    .listed_sources = claude_code_sources,
    .catalog = CatalogMode::unlisted,
    .how_to_load = read_the_file,
    .how_to_search = ask_the_command,
    .restore_note = "With this text the skill is complete, so there is no need to reload it.\n",
    .loads_by_file = true,
    .restores = Restores{.each = 20'000, .in_all = 100'000},
    // Twelve hooks, less what their tags and line ends waste.
    .cap = Cap{.characters = 9'900, .tokens_in_all = 27'000},
};

constexpr auto codex_sources = std::to_array<std::string_view>(
    {"agents-project", "codex-project", "agents-user", "codex-user"});

constexpr HostProfile codex{
    .listed_sources = codex_sources,
    .catalog = CatalogMode::unlisted,
    .how_to_load = read_the_file,
    .how_to_search = ask_the_command,
    .loads_by_file = true,
};

constexpr auto gemini_cli_sources = std::to_array<std::string_view>(
    {"agents-project", "gemini-project", "agents-user", "gemini-user"});

constexpr HostProfile gemini_cli{
    .listed_sources = gemini_cli_sources,
    .catalog = CatalogMode::unlisted,
    .how_to_load =
        "To use one, read the whole of its file; with cat if it is outside the workspace.",
    .how_to_search = ask_the_command,
    .loads_by_file = true,
};

constexpr HostProfile generic{};

constexpr auto profiles = std::to_array<std::pair<std::string_view, const HostProfile*>>({
    {"opencode", &opencode},
    {"lectic", &lectic},
    {"claude-code", &claude_code},
    {"codex", &codex},
    {"gemini-cli", &gemini_cli},
});

}  // namespace

const Skill* HostProfile::own_copy(const Catalog& skills, const Skill& skill) const {
  const std::vector<const Skill*> namesakes = skills.namesakes(skill);
  for (const std::string_view source : listed_sources) {
    for (const Skill* each : namesakes) {
      if (std::ranges::find(each->sources, source) != each->sources.end()) return each;
    }
  }
  return nullptr;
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
