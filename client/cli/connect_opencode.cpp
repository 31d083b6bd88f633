#include "client/cli/connect_opencode.hpp"

#include <optional>
#include <stdexcept>

#include <fmt/core.h>

#include "client/cli/format.hpp"
#include "client/js/plugin_source.hpp"
#include "client/lib/platform.hpp"
#include "config/text_file.hpp"
#include "proto/file.hpp"
#include "proto/json.hpp"
#include "proto/paths.hpp"

namespace reprise {
namespace {

constexpr std::string_view own_mark = "// Written by `reprise connect opencode`";

fs::path config_folder() {
  return folder_from_environment("OPENCODE_CONFIG_DIR", config_home() / "opencode");
}

fs::path plugin_file() {
  return config_folder() / "plugins/reprise.js";
}

std::optional<std::string> text_if_present(const fs::path& file) {
  try {
    return read_text_file(file).text;
  } catch (const FileError& error) {
    if (error.missing()) return std::nullopt;
    throw;
  }
}

/// The plugin that is installed, if one is. Throws if the file there is someone else's.
std::optional<std::string> installed_plugin() {
  std::optional<std::string> text = text_if_present(plugin_file());
  if (text && !text->starts_with(own_mark)) {
    throw std::runtime_error(fmt::format("{} was not written by Reprise, so it stays; move it away",
                                         short_path(plugin_file())));
  }
  return text;
}

void warn_of_old_plugin(Page& page) {
  for (const char* name : {"opencode.json", "opencode.jsonc", "config.json"}) {
    const fs::path file = config_folder() / name;
    std::error_code error;
    if (!fs::is_regular_file(file, error) || fs::file_size(file, error) > max_text_file_size)
      continue;
    if (text_if_present(file).value_or("").find("opencode-agent-skills") == std::string::npos) {
      continue;
    }
    page.line({{fmt::format("Remove opencode-agent-skills from \"plugin\" in {}: Reprise has the "
                            "same tools.",
                            short_path(file)),
                Tone::warning}});
  }
}

}  // namespace

void connect_opencode(Page& page) {
  const fs::path file = plugin_file();
  const std::string plugin = fmt::format(
      "{}; `reprise disconnect opencode` removes it.\nconst REPRISE_DAEMON = {};\n{}", own_mark,
      serialize_json(json::value(default_daemon().string())), opencode_plugin_source());
  if (installed_plugin() == plugin) {
    page.line({"OpenCode is already connected, by ", short_path(file)});
  } else {
    fs::create_directories(file.parent_path());
    replace_file(fs::weakly_canonical(file), plugin,
                 private_file | fs::perms::group_read | fs::perms::others_read);
    page.line({"Connected OpenCode, by ", short_path(file)});
    page.line({"Restart OpenCode to load it."});
  }
  warn_of_old_plugin(page);
}

void disconnect_opencode(Page& page) {
  if (!installed_plugin()) return page.line({"OpenCode is not connected."});
  const fs::path file = plugin_file();
  fs::remove(file);
  ::rmdir(file.parent_path().c_str());  // Only if nothing else is in it.
  page.line({"Disconnected OpenCode: removed ", short_path(file)});
}

}  // namespace reprise
