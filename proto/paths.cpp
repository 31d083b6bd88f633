#include "proto/paths.hpp"

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/process.hpp"
#include "base/os/socket.hpp"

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
  return folder_from_environment("TMPDIR", "/tmp") / fmt::format("reprise-{}", user_id());
}

}  // namespace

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

}  // namespace reprise
