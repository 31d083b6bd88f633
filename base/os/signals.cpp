#include "base/os/signals.hpp"

#include <csignal>

namespace reprise {
namespace {

void mask_stop_signals(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  ::pthread_sigmask(how, &signals, nullptr);
}

}  // namespace

void ignore_broken_pipes() {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
}

void keep_exit_statuses() {
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
}

void hold_stop_signals() {
  mask_stop_signals(SIG_BLOCK);
}

void release_stop_signals() {
  mask_stop_signals(SIG_UNBLOCK);
}

}  // namespace reprise
