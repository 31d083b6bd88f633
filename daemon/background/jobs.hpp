// Keeps slow work off the thread that answers, while handlers stay plain functions.
//
// A handler asks for a job's result. If that takes more than a moment, it gets NotYet, which
// rolls its transaction back. Others are served meanwhile, and the call is then tried again from
// its start, with the results that it has so far.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "daemon/background/workers.hpp"

namespace reprise {

/// No std::exception, so that no handler of errors takes it for one.
struct NotYet {};

/// With `hangs`, work must make do without touching a file.
enum class Disk : std::uint8_t { answers, hangs };

/// What one call keeps between its tries.
struct CallInProgress {
  Moment arrived = std::chrono::steady_clock::now();
  std::string owner;          ///< Its session, or else its directory.
  std::optional<Moment> due;  ///< If a hook waits for it: when it gives up on slow work too.
  bool has_given_up = false;  ///< On some job. It is then less patient with the next.
  std::map<std::string, std::shared_ptr<BackgroundJob>> jobs;
  std::map<std::string, std::any> notes;
  std::shared_ptr<BackgroundJob> awaited;
  bool may_give_up = false;  ///< On `awaited`.

  /// Whether another try would get further.
  [[nodiscard]] bool may_go_on() const;
};

class BackgroundJobs {
 public:
  explicit BackgroundJobs(std::function<void()> wake) : workers_(std::move(wake)) {}

  /// All that follows is for a try of `call`.
  void begin(CallInProgress& call);
  [[nodiscard]] const CallInProgress& call() const { return *call_; }

  /// The result of `work(Disk::answers)`. If a file hangs, that of `work(Disk::hangs)`, which runs
  /// here; so it is for all work of this `kind` and owner until that file answers. `subject` tells
  /// the jobs of one kind in one call apart.
  template <class Work, class Result = std::invoke_result_t<Work, Disk>>
  Result on_disk(std::string_view kind, std::string_view subject, const Work& work) {
    const BackgroundJob* done = disk_job(kind, subject, [work] { return work(Disk::answers); });
    return done != nullptr ? done->get<Result>() : work(Disk::hangs);
  }

  /// The same, but if a file hangs, the last result for this subject is preferred.
  template <class Work, class Result = std::invoke_result_t<Work, Disk>>
  Result on_disk_or_known(std::string_view kind, std::string_view subject, const Work& work) {
    const BackgroundJob* done = disk_job(kind, subject, [work] { return work(Disk::answers); });
    done = latest_of(kind, subject, done != nullptr);
    return done != nullptr ? done->get<Result>() : work(Disk::hangs);
  }

  /// The result of work that cannot hang.
  template <class Work, class Result = std::invoke_result_t<Work>>
  Result compute(const std::string& name, const Work& work) {
    std::shared_ptr<BackgroundJob>& job = call_->jobs[name];
    if (!job) job = start(work);
    finish(job);
    return job->get<Result>();
  }

  /// What `step`, which runs here, returned in the first try that came this far.
  template <class Step, class Result = std::invoke_result_t<Step>>
  Result once(const std::string& name, const Step& step) {
    if (!call_->notes.contains(name)) call_->notes.emplace(name, step());
    return std::any_cast<Result>(call_->notes.at(name));
  }

  /// For a job that several calls may wait for, or none.
  std::shared_ptr<BackgroundJob> start(std::function<std::any()> work) {
    return workers_.start(std::move(work));
  }

  /// Whether it is done. False if the call gives up on it.
  bool await(const std::shared_ptr<BackgroundJob>& job);
  /// The same, however long it takes.
  void finish(const std::shared_ptr<BackgroundJob>& job);

  /// Lets the others have a turn, even if it is done.
  [[noreturn]] void come_back_after(const std::shared_ptr<BackgroundJob>& job,
                                    bool may_give_up = false);

  /// Frees something large on another thread.
  void discard(std::shared_ptr<const void> large);

 private:
  const BackgroundJob* disk_job(std::string_view kind, std::string_view subject,
                                std::function<std::any()> work);
  const BackgroundJob* latest_of(std::string_view kind, std::string_view subject, bool is_new);
  bool wait(const std::shared_ptr<BackgroundJob>& job, bool may_give_up);

  Workers workers_;
  CallInProgress* call_ = nullptr;
  Moment waits_until_;  ///< For how long this try may block the thread.
  std::map<std::string, std::shared_ptr<BackgroundJob>> hung_;               ///< By owner and kind.
  std::list<std::pair<std::string, std::shared_ptr<BackgroundJob>>> known_;  ///< The latest first.
};

}  // namespace reprise
