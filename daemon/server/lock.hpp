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

  /// Waits a moment for a holder that is starting or stopping. Throws if one stays.
  DaemonLock(const Paths& paths, IfHeld if_held);

 private:
  UniqueFd file_;
};

}  // namespace reprise
