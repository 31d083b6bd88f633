// How each host is set up to use Reprise. A connector reads and plans; it writes nothing.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/connect/edit.hpp"

namespace reprise {

/// Something that keeps Reprise from working in a host, and that only the user may change.
struct Obstacle {
  std::string what;
  std::string remedy;
};

struct Connector {
  std::string_view host;
  std::string_view title;
  std::string_view program;  ///< The host's command.
  std::filesystem::path (*config_folder)();
  /// Both throw if the host's file cannot be changed safely.
  Edit (*connect)();
  Edit (*disconnect)();
  std::vector<Obstacle> (*obstacles)();
  /// The program of Reprise's that a connected file's text runs.
  std::string (*program_in)(const std::string& text);
  /// Said on disconnecting, if other hooks remain.
  std::string_view parting_note;

  /// Its command is on PATH, or it has a folder of settings.
  [[nodiscard]] bool is_installed() const;
};

extern const Connector claude_code_connector;
extern const Connector codex_connector;
extern const Connector gemini_cli_connector;
extern const Connector opencode_connector;
extern const Connector lectic_connector;

std::span<const Connector* const> all_connectors();

/// In any letter case. Throws for a host that there is none for.
const Connector& connector_of(std::string_view host);

/// Whether `program` can be run, by its path or from PATH.
bool is_runnable(const std::string& program);

/// The `reprise-hook` that belongs to this program. Throws if there is none.
std::filesystem::path hook_program();

}  // namespace reprise
