#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace reprise {

/// What the daemon writes in its lock file, for callers whose environment names another socket.
struct LockRecord {
  int pid = 0;
  std::filesystem::path socket;

  static std::optional<LockRecord> read(const std::filesystem::path& lock);
  [[nodiscard]] std::string text() const;

  /// Sends SIGTERM, for a daemon that cannot be reached by its socket.
  void ask_to_stop() const;
};

}  // namespace reprise
