#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace reprise {

/// A file beside the lock. A client leaves it after a timeout, so that the next ones need not wait
/// as long, and the daemon removes it as soon as it runs.
inline constexpr const char* unanswered_mark = "unanswered";

/// What the daemon writes in its lock file, for callers whose environment names another socket.
struct LockRecord {
  int pid = 0;
  std::filesystem::path socket;
  std::filesystem::path lock;  ///< That it was read from.

  /// Nothing while the daemon starts or stops.
  static std::optional<LockRecord> read(const std::filesystem::path& lock);
  [[nodiscard]] std::string text() const;

  /// Sends SIGTERM, for a daemon that cannot be reached, if the kernel shows that `pid` holds the
  /// lock. The number alone may be from a dead daemon, or from a sandbox with numbers of its own.
  void ask_to_stop() const;
};

}  // namespace reprise
