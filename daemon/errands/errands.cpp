#include "daemon/errands/errands.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace reprise {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds longest_block{3};
constexpr milliseconds longest_silence{500};
constexpr milliseconds longest_further_silence{100};
/// After a pause of the whole daemon, every errand looks overdue.
constexpr milliseconds grace{30};
constexpr std::size_t most_known = 32;

bool is_overdue(const Errand& errand, const CallInProgress& call) {
  const Moment now = steady_clock::now();
  return (call.due && now > *call.due) ||
         now > errand.last_progress.load() +
                   (call.has_given_up ? longest_further_silence : longest_silence);
}

std::string name_of_errand(std::string_view kind, std::string_view subject) {
  return fmt::format("{} {}", kind, subject);
}

}  // namespace

bool CallInProgress::may_go_on() const {
  if (!awaited || awaited->is_done()) return true;
  return may_give_up && is_overdue(*awaited, *this) &&
         steady_clock::now() > awaited->overdue_since.value_or(Moment()) + grace;
}

void Errands::begin(CallInProgress& call) {
  call_ = &call;
  call.awaited.reset();
  waits_until_ = {};
}

bool Errands::await(const std::shared_ptr<Errand>& errand) {
  return wait(errand, true);
}

void Errands::finish(const std::shared_ptr<Errand>& errand) {
  wait(errand, false);
}

bool Errands::wait(const std::shared_ptr<Errand>& errand, bool may_give_up) {
  if (errand->is_done()) return true;
  const Moment now = steady_clock::now();
  if (!may_give_up || !is_overdue(*errand, *call_)) {
    errand->overdue_since.reset();
  } else if (!errand->overdue_since) {
    errand->overdue_since = now;
  } else if (now > *errand->overdue_since + grace) {
    call_->has_given_up = true;
    return false;
  }
  // Most end within microseconds. One that has kept a call waiting already will not.
  if (waits_until_ == Moment()) waits_until_ = now + longest_block;
  if (!errand->is_awaited) errand->result.wait_until(waits_until_);
  if (errand->is_done()) return true;
  come_back_after(errand, may_give_up);
}

void Errands::come_back_after(const std::shared_ptr<Errand>& errand, bool may_give_up) {
  errand->is_awaited = true;
  call_->awaited = errand;
  call_->may_give_up = may_give_up;
  throw NotYet();  // NOLINT(*-exception-baseclass)
}

const Errand* Errands::disk_errand(std::string_view kind, std::string_view subject,
                                   std::function<std::any()> work) {
  const std::string lane = name_of_errand(kind, call_->owner);
  std::shared_ptr<Errand>& errand = call_->errands[name_of_errand(kind, subject)];
  if (!errand) {
    std::erase_if(hung_, [](const auto& each) { return each.second->is_done(); });
    if (hung_.contains(lane)) return nullptr;
    errand = start(std::move(work));
  }
  if (await(errand)) return errand.get();
  hung_[lane] = errand;
  return nullptr;
}

const Errand* Errands::latest_of(std::string_view kind, std::string_view subject, bool is_new) {
  const std::string name = name_of_errand(kind, subject);
  const auto is_it = [&](const auto& each) { return each.first == name; };
  if (is_new) {
    known_.remove_if(is_it);
    known_.emplace_front(name, call_->errands.at(name));
    if (known_.size() > most_known) known_.pop_back();
  }
  const auto known = std::ranges::find_if(known_, is_it);
  return known != known_.end() ? known->second.get() : nullptr;
}

void Errands::discard(std::shared_ptr<const void> large) {
  if (large.use_count() == 1) start([kept = std::move(large)] { return std::any(); });
}

}  // namespace reprise
