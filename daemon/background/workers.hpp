// Threads for work that may be slow, or may never end, as a read from a hung network folder.
#pragma once

#include <any>
#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <optional>

namespace reprise {

using Moment = std::chrono::steady_clock::time_point;

/// One piece of work on another thread.
struct BackgroundJob {
  std::shared_future<std::any> result;
  std::atomic<Moment> last_progress = std::chrono::steady_clock::now();
  std::atomic<bool> is_awaited = false;
  std::optional<Moment> overdue_since;  ///< For the answering thread alone.

  [[nodiscard]] bool is_done() const {
    return result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  /// Rethrows what the work threw.
  template <class T>
  [[nodiscard]] const T& get() const {
    return std::any_cast<const T&>(result.get());
  }
};

/// Tells long work from hung work. It does nothing outside a job.
void note_progress();

/// No job waits for another: each gets an idle thread, or a new one.
class Workers {
 public:
  /// `wake` is called, on its thread, when a job that is awaited ends.
  explicit Workers(std::function<void()> wake);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  Workers(Workers&&) = delete;
  Workers& operator=(Workers&&) = delete;
  /// Waits a moment for the threads. One that hangs is left behind.
  ~Workers();

  /// `work` must own all that it uses, since it may outlive its caller.
  std::shared_ptr<BackgroundJob> start(std::function<std::any()> work);

  /// Whether a thread of any Workers is left, so that static objects must not be destroyed.
  static bool any_left();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace reprise
