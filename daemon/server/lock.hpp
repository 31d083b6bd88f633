#pragma once

#include <cstdint>

#include "proto/paths.hpp"
#include "proto/unique_fd.hpp"

namespace reprise {

/// Proof that this is the only daemon of its state folder.
class DaemonLock {
 public:
  enum class IfHeld : std::uint8_t {
    give_up,
    /// For a daemon that systemd started: its socket has replaced the holder's.
    take_over,
  };

  /// Waits a moment for a holder that is starting or stopping, and stops one that nobody can reach
  /// because its socket was removed. Throws if one stays.
  DaemonLock(const Paths& paths, IfHeld if_held);

  /// Says where this daemon is. Call it once `socket` listens.
  void publish(const fs::path& socket) const;

  /// False once the state folder has been removed or moved.
  [[nodiscard]] bool is_in_place() const;

 private:
  fs::path path_;
  UniqueFd file_;
};

}  // namespace reprise
