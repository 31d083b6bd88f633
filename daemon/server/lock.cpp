#include "daemon/server/lock.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/socket.hpp"
#include "proto/lock_record.hpp"

namespace reprise {

FileLock lock_state_folder(Paths& paths, IfLocked if_locked) {
  using namespace std::chrono_literals;
  paths.claim_state();
  create_private_folders(paths.state);
  FileLock lock(paths.lock());
  const auto began = std::chrono::steady_clock::now();
  for (int asked = 0; !lock.try_lock(); std::this_thread::sleep_for(5ms)) {
    const std::optional<LockRecord> holder = LockRecord::read(paths.lock());
    const auto waited = std::chrono::steady_clock::now() - began;
    const bool stays = holder && if_locked == IfLocked::give_up &&
                       (waited > 150ms || is_listening(holder->socket));
    if (stays || waited > 3s) {
      throw std::runtime_error(fmt::format(
          "already running for {}{}", paths.state.string(),
          holder ? fmt::format(" (pid {}, socket {})", holder->pid, holder->socket.string()) : ""));
    }
    if (holder && if_locked == IfLocked::take_over &&
        holder->pid != std::exchange(asked, holder->pid))
      holder->ask_to_stop();
  }
  lock.write("");
  return lock;
}

}  // namespace reprise
