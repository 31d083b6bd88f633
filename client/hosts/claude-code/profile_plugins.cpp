// Finds the skill folders of the plugins that are installed, not disabled and in scope.
#include <map>
#include <ranges>
#include <string>

#include "client/hosts/claude-code/host.hpp"

namespace reprise::hosts::claude_code {
namespace {

/// Several fields hold either one value or a list of them.
std::span<const json::value> one_or_many(const json::value& value) {
  if (value.is_array()) return elements_of(value);
  return {&value, value.is_null() ? 0U : 1U};
}

std::map<std::string, const json::value*> sorted_members(const json::value& value) {
  std::map<std::string, const json::value*> members;
  if (!value.is_object()) return members;
  for (const auto& pair : value.get_object()) members.emplace(pair.key(), &pair.value());
  return members;
}

class PluginFinder {
 public:
  explicit PluginFinder(const PluginSearch& search) : search_(search) {}

  std::vector<PluginFolder> run() && {
    const json::value installed =
        search_.read_json(search_.host_folder / "plugins/installed_plugins.json");
    const auto plugins = sorted_members(member(installed, "plugins"));
    if (plugins.empty()) return {};
    const std::map<std::string, bool> switches = read_switches();
    for (const auto& [id, installations] : plugins) {
      if (const auto on = switches.find(id); on != switches.end() && !on->second) continue;
      // Version 1 has one installation, and version 2 a list with a scope each.
      for (const json::value& installation : one_or_many(*installations)) {
        if (in_scope(installation)) add(id, text_of(member(installation, "installPath")));
      }
    }
    return std::move(found_);
  }

 private:
  /// `enabledPlugins`, where the settings nearest to the working directory win.
  [[nodiscard]] std::map<std::string, bool> read_switches() const {
    std::vector<fs::path> files{search_.host_folder / "settings.json"};
    for (const fs::path& folder : std::views::reverse(search_.project)) {
      files.push_back(folder / ".claude/settings.json");
      files.push_back(folder / ".claude/settings.local.json");
    }
    std::map<std::string, bool> switches;
    for (const fs::path& file : files) {
      const json::value settings = search_.read_json(file);
      for (const auto& [id, value] : sorted_members(member(settings, "enabledPlugins"))) {
        switches[id] = !value->is_bool() || value->get_bool();
      }
    }
    return switches;
  }

  [[nodiscard]] bool in_scope(const json::value& installation) const {
    const std::string_view scope = text_of(member(installation, "scope"));
    if (scope != "project" && scope != "local") return true;
    const fs::path owner = text_of(member(installation, "projectPath"));
    std::error_code error;
    for (fs::path folder = search_.project.front(); folder.has_relative_path();
         folder = folder.parent_path()) {
      if (fs::equivalent(folder, owner, error)) return true;
    }
    return false;
  }

  void add(const std::string& id, const fs::path& folder) {
    if (!folder.is_absolute()) return;
    const std::size_t at = id.find('@');
    const std::string name = id.substr(0, at);
    const std::string marketplace = at == std::string::npos ? "" : id.substr(at + 1);

    // A marketplace may cut several plugins from one folder, each with its own list of skills.
    std::vector<fs::path> places = listed_by_marketplace(marketplace, name);
    if (places.empty()) places.emplace_back("skills");
    const json::value manifest = search_.read_json(folder / ".claude-plugin/plugin.json");
    for (const json::value& place : one_or_many(member(manifest, "skills"))) {
      places.emplace_back(text_of(place));
    }
    for (const fs::path& place : places) {
      found_.push_back({"claude-plugins", name, (folder / place).lexically_normal()});
    }
  }

  std::vector<fs::path> listed_by_marketplace(const std::string& marketplace,
                                              const std::string& name) {
    const auto [known, is_new] = marketplaces_.try_emplace(marketplace);
    if (is_new) {
      known->second = search_.read_json(search_.host_folder / "plugins/marketplaces" / marketplace /
                                        ".claude-plugin/marketplace.json");
    }
    std::vector<fs::path> places;
    for (const json::value& plugin : one_or_many(member(known->second, "plugins"))) {
      if (text_of(member(plugin, "name")) != name) continue;
      for (const json::value& place : one_or_many(member(plugin, "skills"))) {
        places.emplace_back(text_of(place));
      }
    }
    return places;
  }

  const PluginSearch& search_;
  std::vector<PluginFolder> found_;
  std::map<std::string, json::value> marketplaces_;
};

}  // namespace

std::vector<PluginFolder> find_plugins(const PluginSearch& search) {
  return PluginFinder(search).run();
}

}  // namespace reprise::hosts::claude_code
