#include "daemon/background/workers.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "base/os/signals.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_idle_threads = 2;

BackgroundJob*& current_job() {
  thread_local BackgroundJob* job = nullptr;  // NOLINT(*-non-const-global-variables)
  return job;
}

std::atomic<int>& threads_left() {
  static std::atomic<int> count = 0;
  return count;
}

}  // namespace

void note_progress() {
  if (BackgroundJob* job = current_job()) job->last_progress = std::chrono::steady_clock::now();
}

struct Workers::Shared {
  struct Assignment {
    std::shared_ptr<BackgroundJob> job;
    std::function<std::any()> work;
    std::promise<std::any> promise;

    void carry_out() {
      current_job() = job.get();
      try {
        promise.set_value(work());
      } catch (...) {
        promise.set_exception(std::current_exception());
      }
      current_job() = nullptr;
    }
  };

  std::function<void()> wake;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Assignment> waiting;
  std::size_t idle = 0;
  std::size_t threads = 0;
  bool is_closing = false;

  /// Nothing if this thread is to end.
  std::optional<Assignment> next_assignment() {
    std::unique_lock lock(mutex);
    ++idle;
    const bool is_spare = idle > most_idle_threads;
    changed.wait(lock, [&] { return !waiting.empty() || is_closing || is_spare; });
    --idle;
    if (waiting.empty()) return std::nullopt;
    Assignment next = std::move(waiting.front());
    waiting.pop_front();
    return next;
  }

  void serve() {
    hold_stop_signals();
    while (std::optional<Assignment> next = next_assignment()) {
      next->carry_out();
      if (next->job->is_awaited) wake();
    }
    const std::scoped_lock lock(mutex);
    --threads;
    --threads_left();
    changed.notify_all();
  }
};

Workers::Workers(std::function<void()> wake) : shared_(std::make_shared<Shared>()) {
  shared_->wake = std::move(wake);
}

Workers::~Workers() {
  std::unique_lock lock(shared_->mutex);
  shared_->is_closing = true;
  shared_->changed.notify_all();
  shared_->changed.wait_for(lock, std::chrono::milliseconds(200),
                            [&] { return shared_->threads == 0; });
}

std::shared_ptr<BackgroundJob> Workers::start(std::function<std::any()> work) {
  Shared::Assignment assignment{.job = std::make_shared<BackgroundJob>(), .work = std::move(work)};
  std::shared_ptr<BackgroundJob> job = assignment.job;
  job->result = assignment.promise.get_future();
  {
    const std::scoped_lock lock(shared_->mutex);
    if (shared_->idle <= shared_->waiting.size()) {
      try {
        std::thread(&Shared::serve, shared_).detach();
        ++shared_->threads;
        ++threads_left();
      } catch (const std::system_error&) {
        if (shared_->threads == 0) throw;  // Otherwise it waits for one that is busy.
      }
    }
    shared_->waiting.push_back(std::move(assignment));
  }
  shared_->changed.notify_one();
  return job;
}

bool Workers::any_left() {
  return threads_left() > 0;
}

}  // namespace reprise
