// Kilo loads each file in its `plugins` folder, so connecting is one file and no setting.
#include "base/os/environment.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/plugin_file.hpp"
#include "client/hosts/kilo/host.hpp"

namespace reprise::hosts::kilo {
namespace {

fs::path plugin_file() {
  return locate(profile.folder) / "plugins/reprise.js";
}

std::vector<Obstacle> find_obstacles() {
  const std::string pure = environment("KILO_PURE").value_or("");
  if (pure != "1" && pure != "true") return {};
  return {{"KILO_PURE turns its plugins off", "Unset that variable."}};
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return writing_plugin(plugin_file(), profile.name, plugin_source()); },
    .disconnect = [] { return removing_plugin(plugin_file(), profile.name); },
    .obstacles = find_obstacles,
    .program_in = daemon_in_plugin,
};

}  // namespace reprise::hosts::kilo
