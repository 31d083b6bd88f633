#include "daemon/server/lock.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "proto/os/file.hpp"
#include "proto/os/lock_record.hpp"
#include "proto/os/socket.hpp"

namespace reprise {

FileLock lock_state_folder(const Paths& paths, IfLocked if_locked) {
  using namespace std::chrono_literals;
  create_private_folders(paths.state);
  FileLock lock(paths.lock());
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  for (int asked = 0; !lock.try_lock(); std::this_thread::sleep_for(5ms)) {
    const std::optional<LockRecord> holder = LockRecord::read(paths.lock());
    const bool serving = holder && if_locked == IfLocked::give_up && is_listening(holder->socket);
    if (serving || std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(fmt::format(
          "already running for {}{}", paths.state.string(),
          holder ? fmt::format(" (pid {}, socket {})", holder->pid, holder->socket.string()) : ""));
    }
    if (holder && holder->pid != std::exchange(asked, holder->pid)) holder->ask_to_stop();
  }
  lock.write("");
  return lock;
}

}  // namespace reprise
