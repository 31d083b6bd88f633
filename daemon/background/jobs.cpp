#include "daemon/background/jobs.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace reprise {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds longest_block{3};
constexpr milliseconds longest_silence{500};
constexpr milliseconds longest_further_silence{100};
/// After a pause of the whole daemon, every job looks overdue.
constexpr milliseconds grace{30};
constexpr std::size_t most_known = 32;

bool is_overdue(const BackgroundJob& job, const CallInProgress& call) {
  const Moment now = steady_clock::now();
  return (call.due && now > *call.due) ||
         now > job.last_progress.load() +
                   (call.has_given_up ? longest_further_silence : longest_silence);
}

std::string name_of_job(std::string_view kind, std::string_view subject) {
  return fmt::format("{} {}", kind, subject);
}

}  // namespace

bool CallInProgress::may_go_on() const {
  if (!awaited || awaited->is_done()) return true;
  return may_give_up && is_overdue(*awaited, *this) &&
         steady_clock::now() > awaited->overdue_since.value_or(Moment()) + grace;
}

void BackgroundJobs::begin(CallInProgress& call) {
  call_ = &call;
  call.awaited.reset();
  waits_until_ = {};
}

bool BackgroundJobs::await(const std::shared_ptr<BackgroundJob>& job) {
  return wait(job, true);
}

void BackgroundJobs::finish(const std::shared_ptr<BackgroundJob>& job) {
  wait(job, false);
}

bool BackgroundJobs::wait(const std::shared_ptr<BackgroundJob>& job, bool may_give_up) {
  if (job->is_done()) return true;
  const Moment now = steady_clock::now();
  if (!may_give_up || !is_overdue(*job, *call_)) {
    job->overdue_since.reset();
  } else if (!job->overdue_since) {
    job->overdue_since = now;
  } else if (now > *job->overdue_since + grace) {
    call_->has_given_up = true;
    return false;
  }
  // Most end within microseconds. One that has kept a call waiting already will not.
  if (waits_until_ == Moment()) waits_until_ = now + longest_block;
  if (!job->is_awaited) job->result.wait_until(waits_until_);
  if (job->is_done()) return true;
  come_back_after(job, may_give_up);
}

void BackgroundJobs::come_back_after(const std::shared_ptr<BackgroundJob>& job, bool may_give_up) {
  job->is_awaited = true;
  call_->awaited = job;
  call_->may_give_up = may_give_up;
  throw NotYet();  // NOLINT(*-exception-baseclass)
}

const BackgroundJob* BackgroundJobs::disk_job(std::string_view kind, std::string_view subject,
                                              std::function<std::any()> work) {
  const std::string lane = name_of_job(kind, call_->owner);
  std::shared_ptr<BackgroundJob>& job = call_->jobs[name_of_job(kind, subject)];
  if (!job) {
    std::erase_if(hung_, [](const auto& each) { return each.second->is_done(); });
    if (hung_.contains(lane)) return nullptr;
    job = start(std::move(work));
  }
  if (await(job)) return job.get();
  hung_[lane] = job;
  return nullptr;
}

const BackgroundJob* BackgroundJobs::latest_of(std::string_view kind, std::string_view subject,
                                               bool is_new) {
  const std::string name = name_of_job(kind, subject);
  const auto is_it = [&](const auto& each) { return each.first == name; };
  if (is_new) {
    known_.remove_if(is_it);
    known_.emplace_front(name, call_->jobs.at(name));
    if (known_.size() > most_known) known_.pop_back();
  }
  const auto known = std::ranges::find_if(known_, is_it);
  return known != known_.end() ? known->second.get() : nullptr;
}

void BackgroundJobs::discard(std::shared_ptr<const void> large) {
  if (large.use_count() == 1) start([kept = std::move(large)] { return std::any(); });
}

}  // namespace reprise
