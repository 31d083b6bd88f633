// A timer made of a thread and a pipe.
#include "base/os/timer.hpp"

#include <fcntl.h>
#include <pthread.h>

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <system_error>
#include <tuple>

#include "base/os/clock.hpp"
#include "base/os/process.hpp"
#include "base/os/signals.hpp"

namespace reprise {

struct Timer::State {
  void set(std::optional<Deadline> time) {
    const std::scoped_lock lock(mutex);
    std::uint64_t unread_ring = 0;
    // NOLINTNEXTLINE(*BlockInCriticalSection): this end of the pipe does not block.
    std::ignore = ::read(pipe.reading.get(), &unread_ring, sizeof unread_ring);
    due = time;
    changed.notify_one();
  }

  void keep_time() {
    hold_stop_signals();  // They are for the thread that waits for this timer.
    for (std::unique_lock lock(mutex); !is_ending;) {
      if (!due) {
        changed.wait(lock);
      } else if (const Deadline time = *due; std::chrono::steady_clock::now() < time) {
        changed.wait_until(lock, time);
      } else {
        due.reset();
        const std::uint64_t ring = 1;
        std::ignore = ::write(pipe.writing.get(), &ring, sizeof ring);
      }
    }
  }

  Pipe pipe = make_pipe();
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<Deadline> due;
  bool is_ending = false;
  pthread_t thread{};
};

Timer::Timer() : state_(std::make_unique<State>()) {
  ::fcntl(descriptor(), F_SETFL, O_NONBLOCK);
  // Not std::thread, whose 8 MB of stack would count against a limit on the daemon's memory.
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, std::size_t{256} << 10U);
  const auto run = [](void* state) -> void* {
    static_cast<State*>(state)->keep_time();
    return nullptr;
  };
  const int failure = ::pthread_create(&state_->thread, &attributes, run, state_.get());
  ::pthread_attr_destroy(&attributes);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "a timer's thread");
}

Timer::~Timer() {
  {
    const std::scoped_lock lock(state_->mutex);
    state_->is_ending = true;
  }
  state_->changed.notify_one();
  ::pthread_join(state_->thread, nullptr);
}

int Timer::descriptor() const {
  return state_->pipe.reading.get();
}

void Timer::start(std::chrono::milliseconds pause) {
  state_->set(std::chrono::steady_clock::now() + pause);
}

void Timer::stop() {
  state_->set(std::nullopt);
}

}  // namespace reprise
