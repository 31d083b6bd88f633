#include "proto/os/paths.hpp"

#include <fnmatch.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>

#include <fmt/core.h>

#include "proto/os/file.hpp"
#include "proto/os/platform.hpp"
#include "proto/os/socket.hpp"
#include "proto/text/digest.hpp"

namespace reprise {
namespace {

constexpr const char* state_link = "moved-to";
constexpr const char* settings_link = "moved-settings";

fs::path usual_state_folder() {
  return home_folder() / ".local/state/reprise";
}

fs::path default_socket_folder() {
  const fs::path runtime = folder_from_environment("XDG_RUNTIME_DIR", {});
  if (!runtime.empty()) return runtime / "reprise";
  return folder_from_environment("TMPDIR", "/tmp") / fmt::format("reprise-{}", ::geteuid());
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Reprise never sets any.
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path folder_from_environment(const char* name, const fs::path& fallback) {
  const fs::path folder = environment(name).value_or("");
  return folder.is_absolute() ? folder : fallback;
}

std::vector<fs::path> search_path(const char* name) {
  const std::string list = environment(name).value_or("");
  std::vector<fs::path> folders;
  for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = std::min(list.size(), list.find(':', start));
    if (end > start) folders.emplace_back(list.substr(start, end - start));
  }
  return folders;
}

fs::path home_folder() {
  const fs::path home = folder_from_environment("HOME", {});
  return home.empty() ? registered_home().value_or("/") : home;
}

fs::path config_home() {
  return folder_from_environment("XDG_CONFIG_HOME", home_folder() / ".config");
}

fs::path data_home() {
  return folder_from_environment("XDG_DATA_HOME", home_folder() / ".local/share");
}

fs::path locate(std::string_view place, const Environment& variables) {
  while (!place.empty()) {
    const std::string_view choice = place.substr(0, place.find('|'));
    place.remove_prefix(std::min(place.size(), choice.size() + 1));
    const std::string_view start = choice.substr(0, choice.find('/'));
    const std::string name(start == "~" ? "HOME" : start.substr(1));
    fs::path folder = variables(name.c_str()).value_or("");
    if (start == "~" && !folder.is_absolute()) folder = home_folder();
    if (!folder.is_absolute()) continue;
    return choice == start ? folder : folder / choice.substr(start.size() + 1);
  }
  return {};
}

Paths Paths::from_environment() {
  const std::optional<std::string> socket = environment("REPRISE_SOCKET");
  const fs::path usual = usual_state_folder();
  const fs::path chosen = folder_from_environment("XDG_STATE_HOME", {});
  Paths paths{.socket = socket ? fs::absolute(*socket) : default_socket_folder() / "reprise.sock",
              .socket_is_explicit = socket.has_value(),
              .state = chosen.empty() ? usual : chosen / "reprise",
              .settings = config_home() / "reprise/config.toml"};
  if (!chosen.empty()) return paths;

  std::error_code error;
  Paths moved = paths;
  moved.state = fs::read_symlink(usual / state_link, error);
  if (error || !fs::exists(moved.state, error)) return paths;
  if (fs::exists(paths.database(), error) && !is_listening(moved.second_socket())) return paths;
  const fs::path settings = fs::read_symlink(usual / settings_link, error);
  if (!error && !environment("XDG_CONFIG_HOME")) moved.settings = settings;
  return moved;
}

void Paths::leave_signpost() const {
  const fs::path usual = usual_state_folder();
  std::error_code error;
  if (socket_is_explicit || state == usual || fs::equivalent(state, usual, error)) return;
  try {
    create_private_folders(usual);
  } catch (const std::runtime_error&) {
    return;
  }
  for (const auto& [link, target] : {std::pair(state_link, state), {settings_link, settings}}) {
    if (fs::read_symlink(usual / link, error) == target) continue;
    fs::remove(usual / link, error);
    fs::create_symlink(target, usual / link, error);
  }
}

fs::path Paths::bookmark_copy(std::string_view host, std::string_view id) const {
  return bookmark_copies() / fmt::format("{:016x}", digest(fmt::format("{} {}", host, id)));
}

std::vector<fs::path> expand_pattern(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, ::globfree);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): that is so only with GLOB_TILDE.
  if (::glob(pattern.c_str(), GLOB_BRACE, nullptr, &found) != 0) return {};
  const std::span paths(found.gl_pathv, found.gl_pathc);
  return {paths.begin(), paths.end()};
}

bool matches_glob(const std::string& glob, const std::string& name) {
  return ::fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace reprise
