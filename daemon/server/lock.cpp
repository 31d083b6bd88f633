#include "daemon/server/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "proto/file.hpp"
#include "proto/lock_record.hpp"
#include "proto/socket.hpp"

namespace reprise {

using namespace std::chrono_literals;

DaemonLock::DaemonLock(const Paths& paths, IfHeld if_held) : path_(paths.lock()) {
  create_private_folders(paths.state);
  file_ = UniqueFd(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file_) throw FileError(path_);

  const auto deadline = std::chrono::steady_clock::now() + 3s;
  int asked = 0;
  while (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw FileError(path_);
    const std::optional<LockRecord> holder = LockRecord::read(path_);
    const bool serving = holder && if_held == IfHeld::give_up && is_listening(holder->socket);
    if (serving || std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(fmt::format(
          "already running for {}{}", paths.state.string(),
          holder ? fmt::format(" (pid {}, socket {})", holder->pid, holder->socket.string()) : ""));
    }
    if (holder && holder->pid != std::exchange(asked, holder->pid)) holder->ask_to_stop();
    std::this_thread::sleep_for(5ms);
  }
  if (::ftruncate(file_.get(), 0) != 0) throw FileError(path_);
}

void DaemonLock::publish(const fs::path& socket) const {
  const std::string record = LockRecord{.pid = ::getpid(), .socket = socket}.text();
  if (::write(file_.get(), record.data(), record.size()) != std::ssize(record)) {
    throw FileError(path_);
  }
}

bool DaemonLock::is_in_place() const {
  return is_file_at(file_, path_);
}

}  // namespace reprise
