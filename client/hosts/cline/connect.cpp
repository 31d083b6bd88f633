// Cline loads each file in its `plugins` folder, so connecting is one file and no setting.
#include <algorithm>

#include "client/connect/connector.hpp"
#include "client/connect/plugin_file.hpp"
#include "client/hosts/cline/host.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise::hosts::cline {
namespace {

fs::path plugin_file() {
  return locate(profile.folder) / "plugins/reprise.js";
}

std::vector<Obstacle> find_obstacles() {
  const fs::path file =
      locate("$CLINE_DATA_DIR|$CLINE_DIR/data|~/.cline/data") / "settings/global-settings.json";
  const json::value settings = read_host_settings(disk(), file);
  const auto is_own = [](const json::value& path) {
    return text_of(path) == plugin_file().native();
  };
  if (std::ranges::none_of(elements_of(member(settings, "disabledPlugins")), is_own)) return {};
  return {{"its settings turn the plugin off",
           "Remove reprise.js from \"disabledPlugins\" in " + file.string() + "."}};
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return writing_plugin(plugin_file(), profile.name, plugin_source()); },
    .disconnect = [] { return removing_plugin(plugin_file(), profile.name); },
    .obstacles = find_obstacles,
    .program_in = daemon_in_plugin,
};

}  // namespace reprise::hosts::cline
