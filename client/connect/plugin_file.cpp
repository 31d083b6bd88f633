#include "client/connect/plugin_file.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/text/lines.hpp"
#include "client/connect/program.hpp"
#include "proto/json.hpp"

namespace reprise {
namespace {

std::string plugin_mark(std::string_view host) {
  return fmt::format("// Written by `reprise connect {}`", host);
}

}  // namespace

Edit removing_plugin(const fs::path& file, std::string_view host) {
  Edit edit{.file = file, .before = read_if_present(file), .users_own = false};
  if (edit.before && !edit.before->starts_with(plugin_mark(host))) {
    throw std::runtime_error(
        fmt::format("{} was not written by Reprise, so it stays; move it away", file.string()));
  }
  return edit;
}

Edit writing_plugin(const fs::path& file, std::string_view host, std::string_view source) {
  Edit edit = removing_plugin(file, host);
  const json::string daemon(
      program_to_write("reprised", daemon_in_plugin(edit.before.value_or(""))));
  edit.after =
      fmt::format("{}; `reprise disconnect {}` removes it.\nconst REPRISE_DAEMON = {};\n{}",
                  plugin_mark(host), host, serialize_json(daemon), source);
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

}  // namespace reprise
