#pragma once

#include <chrono>
#include <string_view>

namespace reprise {

/// One line on a terminal's standard error, from the first second of some work until its end.
class Progress {
 public:
  explicit Progress(std::string_view doing) : doing_(doing) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  Progress(Progress&&) = delete;
  Progress& operator=(Progress&&) = delete;
  ~Progress();

  /// From 0 to 1.
  void show(double share);

 private:
  using Clock = std::chrono::steady_clock;

  std::string_view doing_;
  Clock::time_point due_ = Clock::now() + std::chrono::seconds(1);
  bool is_shown_ = false;
};

}  // namespace reprise
