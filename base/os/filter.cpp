#include "base/os/filter.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <thread>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/process.hpp"
#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"

namespace reprise {
namespace {

/// How soon an exit or an interrupt is noticed when the pipes are quiet.
constexpr std::chrono::milliseconds tick{10};
constexpr std::size_t most_errors_kept = 4096;

/// Holds back the signals that end the caller, so that it can end the group first.
class HeldInterrupts {
 public:
  HeldInterrupts() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : interrupts) {
      struct sigaction action{};
      ::sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&held, signal);
    }
    ::pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  HeldInterrupts(const HeldInterrupts&) = delete;
  HeldInterrupts& operator=(const HeldInterrupts&) = delete;
  HeldInterrupts(HeldInterrupts&&) = delete;
  HeldInterrupts& operator=(HeldInterrupts&&) = delete;
  ~HeldInterrupts() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  [[nodiscard]] static bool pending() {
    sigset_t waiting;
    ::sigpending(&waiting);
    return std::ranges::any_of(interrupts,
                               [&](int signal) { return sigismember(&waiting, signal) == 1; });
  }

 private:
  static constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};
  sigset_t before_{};
};

class ProcessGroup {
 public:
  explicit ProcessGroup(pid_t leader) : leader_(leader) {}
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ProcessGroup(ProcessGroup&&) = delete;
  ProcessGroup& operator=(ProcessGroup&&) = delete;

  /// The leader is reaped only here. Until then its pid cannot name anyone else's group.
  ~ProcessGroup() {
    ::kill(-leader_, SIGKILL);
    while (::waitpid(leader_, nullptr, 0) < 0 && errno == EINTR) {
    }
    // The others are init's to reap, which takes a moment.
    for (int i = 0; i < 10 && ::kill(-leader_, 0) == 0; ++i) std::this_thread::sleep_for(tick);
  }

  [[nodiscard]] std::optional<siginfo_t> leader_exit() const {
    siginfo_t info{};
    if (::waitid(P_PID, static_cast<id_t>(leader_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
      throw FilterFailed("could not be waited for");
    }
    if (info.si_pid == 0) return std::nullopt;
    return info;
  }

 private:
  pid_t leader_;
};

/// Appends what has arrived, up to just past `most` bytes in all. Closes `fd` at its end.
void read_available(UniqueFd& fd, std::string& text, std::size_t most) {
  std::array<char, 16384> buffer{};
  while (fd && text.size() <= most) {
    const ssize_t size = ::read(fd.get(), buffer.data(), buffer.size());
    if (size == 0) fd = UniqueFd();
    if (size <= 0) return;
    text.append(buffer.data(), static_cast<std::size_t>(size));
  }
}

class Run {
 public:
  Run(const Filter& filter, std::string_view input) : filter_(filter), input_(input) {
    for (const UniqueFd* own_end : {&in_.writing, &out_.reading, &err_.reading}) {
      ::fcntl(own_end->get(), F_SETFL, O_NONBLOCK);
    }
  }

  std::string finish() && {
    const HeldInterrupts held;
    const ProcessGroup group(spawn(filter_.command, filter_.environment,
                                   {in_.reading.get(), out_.writing.get(), err_.writing.get()}));
    // The reading end of its input stays open here: writing can then raise no SIGPIPE, and what
    // the program has left unread can be counted.
    out_.writing = UniqueFd();
    err_.writing = UniqueFd();

    const auto deadline = std::chrono::steady_clock::now() + filter_.time_limit;
    for (;;) {
      const std::optional<siginfo_t> exit = group.leader_exit();
      exchange();
      if (exit) return outcome(*exit);
      if (HeldInterrupts::pending()) throw FilterFailed("was interrupted");
      if (std::chrono::steady_clock::now() > deadline) {
        throw FilterFailed(fmt::format("did not finish within {} s", filter_.time_limit.count()));
      }
      std::array<pollfd, 3> ends{{{.fd = in_.writing.get(), .events = POLLOUT},
                                  {.fd = out_.reading.get(), .events = POLLIN},
                                  {.fd = err_.reading.get(), .events = POLLIN}}};
      ::poll(ends.data(), ends.size(), static_cast<int>(tick.count()));
    }
  }

 private:
  void exchange() {
    if (in_.writing) {
      const std::string_view rest = input_.substr(written_);
      const ssize_t size = ::write(in_.writing.get(), rest.data(), rest.size());
      if (size > 0) written_ += static_cast<std::size_t>(size);
      if (written_ == input_.size()) in_.writing = UniqueFd();
    }
    read_available(out_.reading, output_, filter_.most_output);
    if (output_.size() > filter_.most_output) {
      throw FilterFailed(fmt::format("printed more than {} KiB", filter_.most_output >> 10U));
    }
    read_available(err_.reading, errors_, most_errors_kept);
    if (errors_.size() > most_errors_kept) errors_.erase(0, errors_.size() - most_errors_kept);
  }

  std::string outcome(const siginfo_t& exit) {
    if (exit.si_code != CLD_EXITED) {
      throw FilterFailed(fmt::format("was killed by signal {}", exit.si_status));
    }
    if (exit.si_status != 0) {
      // Some programs print their errors on standard output.
      const std::string said = one_line(trim(errors_).empty() ? output_ : errors_);
      throw FilterFailed(fmt::format("exited with {}{}{}", exit.si_status, said.empty() ? "" : ": ",
                                     prefix_within(said, 400)));
    }
    int unread = 0;
    ::ioctl(in_.reading.get(), FIONREAD, &unread);
    if (written_ > 0 && std::cmp_equal(unread, written_))
      throw FilterFailed("never read its input");
    return std::move(output_);
  }

  const Filter& filter_;
  std::string_view input_;
  std::size_t written_ = 0;
  Pipe in_ = make_pipe();
  Pipe out_ = make_pipe();
  Pipe err_ = make_pipe();
  std::string output_;
  std::string errors_;
};

}  // namespace

std::string run_filter(const Filter& filter, std::string_view input) {
  try {
    return Run(filter, input).finish();
  } catch (const FileError& error) {
    throw FilterFailed("could not be started: " + error.cause());
  }
}

}  // namespace reprise
