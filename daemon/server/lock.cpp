#include "daemon/server/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include <fmt/core.h>

#include "daemon/server/listener.hpp"
#include "proto/file.hpp"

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

DaemonLock::DaemonLock(const Paths& paths, IfHeld if_held) {
  const fs::path path = paths.lock();
  create_private_folders(paths.state);
  file_ = UniqueFd(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file_) throw FileError(path);

  const auto deadline = std::chrono::steady_clock::now() + 3s;
  int asked = 0;
  while (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw FileError(path);
    const LockRecord holder = LockRecord::read(path).value_or(LockRecord{});
    const bool serving = if_held == IfHeld::give_up && is_listening(holder.socket);
    if (serving || std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(fmt::format("already running for {} (pid {}, socket {})",
                                           paths.state.string(), holder.pid,
                                           holder.socket.string()));
    }
    if (if_held == IfHeld::take_over && holder.pid != std::exchange(asked, holder.pid)) {
      ask_to_stop(holder.pid);
    }
    std::this_thread::sleep_for(5ms);
  }

  const std::string record = LockRecord{.pid = ::getpid(), .socket = paths.socket}.text();
  if (::ftruncate(file_.get(), 0) != 0 ||
      ::write(file_.get(), record.data(), record.size()) != std::ssize(record)) {
    throw FileError(path);
  }
}

}  // namespace reprise
