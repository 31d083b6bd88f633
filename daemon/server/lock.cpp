#include "daemon/server/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include <fmt/core.h>

#include "proto/file.hpp"
#include "proto/socket.hpp"

namespace reprise {
namespace {

using namespace std::chrono_literals;

/// The record may be a dead daemon's, whose pid another program has since been given.
void ask_to_stop(int pid) {
  std::string name;
  std::ifstream(fmt::format("/proc/{}/comm", pid)) >> name;
  if (name == "reprised" && pid != ::getpid()) ::kill(pid, SIGTERM);
}

}  // namespace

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
    if (holder && holder->pid != std::exchange(asked, holder->pid)) ask_to_stop(holder->pid);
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
  struct stat held{};
  struct stat named{};
  return ::fstat(file_.get(), &held) == 0 && ::stat(path_.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino && held.st_dev == named.st_dev;
}

}  // namespace reprise
