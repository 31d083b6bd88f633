#pragma once

#include <cstdint>

#include "base/os/file_lock.hpp"
#include "proto/paths.hpp"

namespace reprise {

enum class IfLocked : std::uint8_t {
  give_up,
  /// For a daemon that systemd started: its socket has replaced the holder's.
  take_over,
};

/// Makes this the only daemon of its state folder, for as long as the result lives. Waits a moment
/// for a holder that is starting or stopping. Throws if one stays. If another machine has just
/// claimed the folder, `paths` is changed to name this one's own.
FileLock lock_state_folder(Paths& paths, IfLocked if_locked);

}  // namespace reprise
