// pi loads each file in its `extensions` folder, so connecting is one file and no setting.
#include <algorithm>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/plugin_file.hpp"
#include "client/hosts/pi/host.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise::hosts::pi {
namespace {

constexpr std::string_view own_file = "extensions/reprise.js";

fs::path extension_file() {
  return locate(profile.folder) / own_file;
}

/// Whether one of the `rules` that begin with `sign` names the extension. Only `!` takes a glob.
bool is_named(const json::value& rules, char sign) {
  const fs::path file = extension_file();
  return std::ranges::any_of(elements_of(rules), [&](const json::value& rule) {
    if (!text_of(rule).starts_with(sign)) return false;
    const std::string pattern(text_of(rule).substr(1));
    if (sign != '!') return (locate(profile.folder) / pattern).lexically_normal() == file;
    return matches_glob(pattern, std::string(own_file)) || matches_glob(pattern, file) ||
           matches_glob(pattern, file.filename());
  });
}

std::vector<Obstacle> find_obstacles() {
  const fs::path file = locate(profile.folder) / "settings.json";
  const json::value settings = read_host_settings(disk(), file);
  const json::value& rules = member(settings, "extensions");
  if (!is_named(rules, '-') && (!is_named(rules, '!') || is_named(rules, '+'))) return {};
  return {{"its settings turn the extension off",
           fmt::format("Turn reprise.js on with `pi config`, or under \"extensions\" in {}.",
                       file.string())}};
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return writing_plugin(extension_file(), profile.name, plugin_source()); },
    .disconnect = [] { return removing_plugin(extension_file(), profile.name); },
    .obstacles = find_obstacles,
    .program_in = daemon_in_plugin,
};

}  // namespace reprise::hosts::pi
