#include "base/os/timer.hpp"

#include <sys/timerfd.h>

#include "base/os/unique_fd.hpp"

namespace reprise {

struct Timer::State {
  UniqueFd timer{::timerfd_create(CLOCK_BOOTTIME, TFD_NONBLOCK | TFD_CLOEXEC)};
};

Timer::Timer() : state_(std::make_unique<State>()) {}
Timer::~Timer() = default;

int Timer::descriptor() const {
  return state_->timer.get();
}

void Timer::start(std::chrono::milliseconds pause) {
  using namespace std::chrono_literals;
  const std::chrono::nanoseconds rest = pause % 1s + 1ns;  // Zero would turn the timer off.
  const itimerspec due{.it_value = {.tv_sec = pause / 1s, .tv_nsec = rest.count()}};
  ::timerfd_settime(state_->timer.get(), 0, &due, nullptr);
}

void Timer::stop() {
  const itimerspec never{};
  ::timerfd_settime(state_->timer.get(), 0, &never, nullptr);
}

}  // namespace reprise
