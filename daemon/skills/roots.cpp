#include "daemon/skills/roots.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "daemon/skills/claude_plugins.hpp"
#include "proto/paths.hpp"

namespace reprise {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> project_folders{{
    {".opencode/skills", "project"},
    {".claude/skills", "claude-project"},
    {".agents/skills", "agents-project"},
    {".codex/skills", "codex-project"},
    {".gemini/skills", "gemini-project"},
}};

/// The real path of `directory`, then its parents up to the git root if there is one.
std::vector<fs::path> up_to_git_root(const fs::path& directory, Watch* watch) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(directory, error);
  std::vector<fs::path> folders{error ? directory : real};
  for (;;) {
    const fs::path folder = folders.back();
    if (watch != nullptr) watch->add_path(folder / ".git");
    if (fs::exists(folder / ".git", error)) return folders;
    if (!folder.has_relative_path()) return {folders.front()};
    folders.push_back(folder.parent_path());
  }
}

}  // namespace

UserFolders UserFolders::from_environment() {
  return {.home = home_folder(),
          .config = config_home(),
          .claude = claude_folder(),
          .codex = codex_folder(),
          .gemini = gemini_folder(),
          .lectic_data = lectic_data_folder()};
}

fs::path project_of(const fs::path& directory) {
  return up_to_git_root(directory, nullptr).back();
}

Roots find_roots(const fs::path& directory, std::span<const fs::path> configured,
                 const UserFolders& user, Watch& watch) {
  Roots found;
  watch.add_path(directory);
  const std::vector<fs::path> project = up_to_git_root(directory, &watch);
  for (const fs::path& folder : project) {
    for (const auto& [place, source] : project_folders) {
      found.roots.push_back(
          {.folder = folder / place, .source = std::string(source), .in_project = true});
    }
  }
  for (const fs::path& folder : configured) {
    found.roots.push_back({.folder = folder, .source = "paths", .named = true});
  }

  const auto add = [&](const char* source, const fs::path& folder) {
    if (found.roots.back().folder != folder || found.roots.back().source != source) {
      found.roots.push_back({.folder = folder, .source = source});
    }
  };
  add("user", user.config / "opencode/skills");
  add("user", user.home / ".config/opencode/skills");
  add("claude-user", user.claude / "skills");
  add("claude-user", user.home / ".claude/skills");
  add("agents-user", user.home / ".agents/skills");
  add("codex-user", user.codex / "skills");
  add("codex-user", user.home / ".codex/skills");
  add("gemini-user", user.gemini / "skills");
  add("gemini-user", user.home / ".gemini/skills");
  add("lectic", user.lectic_data);

  add_claude_plugins(user.claude, project, watch, found);
  return found;
}

}  // namespace reprise
