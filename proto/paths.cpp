#include "proto/paths.hpp"

#include <fstream>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/process.hpp"
#include "base/os/socket.hpp"

namespace reprise {
namespace {

constexpr const char* state_link = "moved-to";
constexpr const char* settings_link = "moved-settings";
constexpr const char* claim_folder = "claimed-by";

fs::path usual_state_folder() {
  return home_folder() / ".local/state/reprise";
}

/// After `su`, XDG_RUNTIME_DIR still names the other user's folder.
fs::path default_socket() {
  fs::path runtime = folder_from_environment("XDG_RUNTIME_DIR", {}) / "reprise/reprise.sock";
  if (runtime.is_absolute() && is_own_place(runtime)) return runtime;
  return folder_from_environment("TMPDIR", "/tmp") /
         fmt::format("reprise-{}/reprise.sock", user_id());
}

/// Machines may have the same name, or as clones the same id.
std::string machine_label() {
  constexpr std::size_t id_digits = 8;
  std::string id;
  std::ifstream("/etc/machine-id") >> id;
  return machine_name() + "-" + id.substr(0, id_digits);
}

/// Only one machine can have a folder on its own disk, so that one needs no name and may change it.
std::string claimant_of(const fs::path& shared) {
  return is_on_network(shared) ? machine_label() : "local";
}

/// The machine that has claimed `shared` uses it. Any other has a folder of its own in it.
void use_state(Paths& paths, const fs::path& shared) {
  std::error_code error;
  const bool is_taken = fs::exists(shared / claim_folder, error) &&
                        !fs::exists(shared / claim_folder / claimant_of(shared), error);
  paths.shared_state = shared;
  paths.state = is_taken ? shared / "machines" / machine_label() / "reprise" : shared;
}

}  // namespace

Paths Paths::from_environment() {
  const std::optional<std::string> socket = environment("REPRISE_SOCKET");
  const fs::path usual = usual_state_folder();
  const fs::path chosen = folder_from_environment("XDG_STATE_HOME", {});
  Paths paths{.socket = socket ? fs::absolute(*socket) : default_socket(),
              .socket_is_explicit = socket.has_value(),
              .settings = config_home() / "reprise/config.toml"};
  use_state(paths, chosen.empty() ? usual : chosen / "reprise");
  if (!chosen.empty()) return paths;

  std::error_code error;
  const fs::path target = fs::read_symlink(usual / state_link, error);
  if (error || !fs::exists(target, error)) return paths;
  Paths moved = paths;
  use_state(moved, target);
  if (fs::exists(paths.database(), error) && !is_listening(moved.second_socket())) return paths;
  const fs::path settings = fs::read_symlink(usual / settings_link, error);
  if (!error && !environment("XDG_CONFIG_HOME")) moved.settings = settings;
  return moved;
}

/// A file lock may not reach another machine. But the server refuses to rename a folder onto one
/// that has content, so only the first claim succeeds.
void Paths::claim_state() {
  const fs::path claim = shared_state / claim_folder;
  std::error_code error;
  if (!fs::exists(claim, error)) {
    const fs::path draft = shared_state / fmt::format(".{}-{}", machine_label(), process_id());
    create_private_folders(draft / claimant_of(shared_state));
    fs::rename(draft, claim, error);
    if (error) fs::remove_all(draft);
    if (!fs::exists(claim)) throw fs::filesystem_error("cannot claim", claim, error);
  }
  use_state(*this, shared_state);
}

void Paths::leave_signpost() const {
  const fs::path usual = usual_state_folder();
  std::error_code error;
  if (socket_is_explicit || shared_state == usual || fs::equivalent(shared_state, usual, error))
    return;
  try {
    create_private_folders(usual);
  } catch (const std::runtime_error&) {
    return;
  }
  for (const auto& [link, target] :
       {std::pair(state_link, shared_state), {settings_link, settings}}) {
    if (fs::read_symlink(usual / link, error) == target) continue;
    fs::remove(usual / link, error);
    fs::create_symlink(target, usual / link, error);
  }
}

}  // namespace reprise
