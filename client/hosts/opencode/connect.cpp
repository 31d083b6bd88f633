// OpenCode loads each file in its `plugins` folder, so connecting is one file and no setting.
#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/plugin_file.hpp"
#include "client/hosts/opencode/host.hpp"

namespace reprise::hosts::opencode {
namespace {

fs::path plugin_file() {
  return locate(profile.folder) / "plugins/reprise.js";
}

std::vector<Obstacle> find_obstacles() {
  std::vector<Obstacle> obstacles;
  for (const char* name : {"opencode.json", "opencode.jsonc", "config.json"}) {
    const fs::path file = locate(profile.folder) / name;
    if (read_if_present(file).value_or("").find("opencode-agent-skills") == std::string::npos)
      continue;
    obstacles.push_back(
        {"another plugin has the same tools",
         fmt::format("Remove opencode-agent-skills from \"plugin\" in {}.", file.string())});
  }
  return obstacles;
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return writing_plugin(plugin_file(), profile.name, plugin_source()); },
    .disconnect = [] { return removing_plugin(plugin_file(), profile.name); },
    .obstacles = find_obstacles,
    .program_in = daemon_in_plugin,
};

}  // namespace reprise::hosts::opencode
