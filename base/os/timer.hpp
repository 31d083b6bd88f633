// A timer that an event loop waits for as it does for a socket.
#pragma once

#include <chrono>
#include <memory>

namespace reprise {

/// Any thread may start or stop it. Either takes back a ring that has not been read. On Linux it
/// counts the time that a laptop sleeps.
class Timer {
 public:
  Timer();
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  Timer(Timer&&) = delete;
  Timer& operator=(Timer&&) = delete;
  ~Timer();

  /// Has eight bytes to read once the time is up.
  [[nodiscard]] int descriptor() const;

  void start(std::chrono::milliseconds pause);
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace reprise
