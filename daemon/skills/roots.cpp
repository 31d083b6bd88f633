#include "daemon/skills/roots.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "base/os/file.hpp"
#include "config/host_profile.hpp"
#include "config/repository.hpp"
#include "config/text_file.hpp"
#include "daemon/skills/skill_folder.hpp"
#include "proto/error.hpp"

namespace reprise {
namespace {

/// The folders of the Agent Skills specification, which several hosts read.
constexpr auto shared_folders = std::to_array<SkillFolder>({
    {"agents-project", ".agents/skills"},
    {"agents-user", "~/.agents/skills"},
});

std::vector<SkillFolder> folders_by_rank() {
  std::multimap<int, std::span<const SkillFolder>> ranked{{shared_rank, shared_folders}};
  for (const HostProfile* host : all_profiles())
    ranked.emplace(host->skill_rank, host->skill_folders);
  std::vector<SkillFolder> folders;
  for (const auto& [rank, some] : ranked) folders.insert(folders.end(), some.begin(), some.end());
  return folders;
}

bool is_in_project(const SkillFolder& folder) {
  return !folder.place.starts_with('~') && !folder.place.starts_with('$');
}

void add_plugins(std::span<const fs::path> project, const Environment& variables, Watch& watch,
                 Roots& found) {
  const auto read_json = [&](const fs::path& file) -> json::value {
    watch.add_path(file);
    try {
      return parse_json(read_text_file(file).text);
    } catch (const FileError& error) {
      if (!error.missing()) found.problems.push_back({file.string(), error.cause()});
    } catch (const RpcError& error) {
      found.problems.push_back({file.string(), error.what()});
    }
    return {};
  };
  for (const HostProfile* host : all_profiles()) {
    if (host->find_plugins == nullptr) continue;
    for (const auto& [source, plugin, folder] :
         host->find_plugins({locate(host->folder, variables), project, read_json})) {
      found.roots.push_back({.folder = folder, .source = source, .plugin = plugin, .named = true});
    }
  }
}

/// Marks the roots that are the project's, or removes them if it is not trusted.
void apply_trust(const SearchScope& scope, const fs::path& project, std::vector<Root>& roots) {
  for (Root& root : roots) {
    const bool hosts_find = root.source == "host" && (is_inside(project, root.folder) ||
                                                      is_inside(scope.directory, root.folder));
    if (root.in_project || hosts_find) root.project = project;
  }
  if (!scope.trusted) std::erase_if(roots, [](const Root& root) { return !root.project.empty(); });
}

}  // namespace

Environment SearchScope::variables() const {
  if (!setup.variables) return environment;
  return [all = *setup.variables](const char* name) -> std::optional<std::string> {
    const std::string lead = std::string(name) + '=';
    for (const std::string& each : all) {
      if (each.starts_with(lead)) return each.substr(lead.size());
    }
    return std::nullopt;
  };
}

Roots find_roots(const SearchScope& scope, std::span<const fs::path> configured, Watch& watch) {
  const fs::path directory = scope.directory;
  const Environment variables = scope.variables();
  const std::vector<SkillFolder> folders = folders_by_rank();
  Roots found;
  for (const std::string& folder : scope.setup.folders.value_or(std::vector<std::string>()))
    found.roots.push_back({.folder = directory / folder, .source = "host", .named = true});
  watch.add_path(directory);
  const std::vector<fs::path> project = up_to_git_root(directory, &watch);
  for (const fs::path& level : project) {
    for (const SkillFolder& each : folders) {
      if (!is_in_project(each)) continue;
      found.roots.push_back(
          {.folder = level / each.place, .source = std::string(each.source), .in_project = true});
    }
  }
  for (const fs::path& folder : configured) {
    found.roots.push_back({.folder = folder, .source = "paths", .named = true});
  }
  for (const SkillFolder& each : folders) {
    const fs::path folder = is_in_project(each) ? fs::path() : locate(each.place, variables);
    const Root& last = found.roots.back();
    // A host whose folder has been moved has another profile in the usual one.
    const auto own = profile_of(scope.host).skill_folders;
    const bool is_own = std::ranges::find(own, each.source, &SkillFolder::source) != own.end();
    if (folder.empty() || (last.source == each.source && (is_own || last.folder == folder)))
      continue;
    found.roots.push_back({.folder = folder,
                           .source = std::string(each.source),
                           .built_in = std::string(each.built_in)});
  }
  add_plugins(project, variables, watch, found);
  apply_trust(scope, project.back(), found.roots);
  if (std::error_code error; has_lost_bytes(directory) && !fs::exists(directory, error))
    found.problems.push_back({directory, std::string(not_utf8_cause)});
  for (const std::string& source : scope.setup.without_sources.value_or(std::vector<std::string>()))
    std::erase_if(found.roots, [&](const Root& root) { return root.source == source; });
  return found;
}

}  // namespace reprise
