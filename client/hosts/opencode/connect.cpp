// OpenCode loads each file in its `plugins` folder, so connecting is one file and no setting.
#include <stdexcept>

#include <fmt/core.h>

#include "client/connect/connector.hpp"
#include "client/hosts/opencode/host.hpp"
#include "proto/json.hpp"
#include "proto/os/paths.hpp"
#include "proto/os/process.hpp"
#include "proto/text/lines.hpp"

namespace reprise::hosts::opencode {
namespace {

constexpr std::string_view own_mark = "// Written by `reprise connect opencode`";

Edit remove_plugin() {
  const fs::path file = locate(profile.folder) / "plugins/reprise.js";
  Edit edit{.file = file, .before = read_if_present(file), .users_own = false};
  if (edit.before && !edit.before->starts_with(own_mark)) {
    throw std::runtime_error(
        fmt::format("{} was not written by Reprise, so it stays; move it away", file.string()));
  }
  return edit;
}

Edit write_plugin() {
  Edit edit = remove_plugin();
  edit.after = fmt::format(
      "{}; `reprise disconnect opencode` removes it.\nconst REPRISE_DAEMON = {};\n{}", own_mark,
      serialize_json(json::value(sibling_program("reprised").string())), plugin_source());
  return edit;
}

std::string daemon_in_plugin(const std::string& text) {
  std::string_view rest = text;
  take_line(rest);
  const std::string_view line = take_line(rest);
  return line.ends_with("\";") ? std::string(text_of(parse_json(line.substr(
                                     line.find('"'), line.size() - 1 - line.find('"')))))
                               : "";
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
    .connect = write_plugin,
    .disconnect = remove_plugin,
    .obstacles = find_obstacles,
    .program_in = daemon_in_plugin,
};

}  // namespace reprise::hosts::opencode
