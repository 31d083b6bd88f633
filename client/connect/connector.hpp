// How each host is set up to use Reprise. A connector reads and plans; it writes nothing.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/connect/edit.hpp"
#include "config/host_profile.hpp"

namespace reprise {

/// Something that keeps Reprise from working in a host, and that only the user may change.
struct Obstacle {
  std::string what;
  std::string remedy;
};

/// The file for an entry that goes with the hooks, and how to put it there.
struct EntryPlace {
  std::filesystem::path file;
  Rewriter rewriter;
};

struct Connector {
  const HostProfile* profile = nullptr;
  /// Both throw if the host's file cannot be changed safely.
  Edit (*connect)();
  Edit (*disconnect)();
  std::vector<Obstacle> (*obstacles)();
  /// The program of Reprise's that a connected file's text runs.
  std::string (*program_in)(const std::string& text);
  /// Said on disconnecting, if other hooks remain.
  std::string_view parting_note;
  /// Null for a host whose model gets Reprise's tools in another way, or cannot.
  EntryPlace (*mcp)() = nullptr;
  EntryPlace (*status_line)() = nullptr;  ///< Null for a host that runs no command for one.
  /// Lets the model call `recall` unasked. Null for a host that does not ask about such a tool.
  EntryPlace (*recall_permission)() = nullptr;
  /// One of the shell commands in a connected file's text. Null for a host that runs none.
  std::string (*command_in)(const std::string& text) = nullptr;
  /// The patterns, as in .gitignore, of the files that the host does not let its model read freely.
  std::vector<std::string> (*guarded_files)(const fs::path& directory) = nullptr;
};

/// In the order of client/hosts/CMakeLists.txt.
std::span<const Connector* const> all_connectors();

}  // namespace reprise
