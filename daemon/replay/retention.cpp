#include "daemon/replay/retention.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "daemon/store/removal.hpp"
#include "daemon/store/sessions.hpp"

namespace reprise {

Timestamp note_run(std::vector<Timestamp>& days, Timestamp now, Timestamp last_use) {
  constexpr Timestamp hour = Timestamp{60} * 60 * 1000;
  constexpr std::size_t days_kept = 4;
  const auto is_jump = [](Timestamp from, Timestamp to) { return to - from > 48 * hour; };
  const auto before_jump = [&] { return std::ranges::adjacent_find(days, is_jump); };

  std::erase_if(days, [&](Timestamp day) { return day > now; });
  const bool is_new_day = days.empty() || now - days.back() >= 20 * hour;
  if (is_new_day && (before_jump() == days.end() || last_use > days.back())) days.push_back(now);
  if (days.size() > days_kept) days.erase(days.begin());
  return before_jump() != days.end() ? *before_jump() : now;
}

std::chrono::milliseconds Retention::step() {
  constexpr std::chrono::milliseconds between_steps{10};
  // A bad file may ask for sessions to be kept for longer than the settings in force do.
  if (const std::optional<std::int64_t> after = std::exchange(after_, std::nullopt);
      after && settings_.all().problems.empty()) {
    after_ = store::expire_sessions(db_, *after, believed_time(), [&](std::string_view host) {
      return settings_.for_host(host).retention.idle_days;
    });
  }
  if (after_ || eraser_.step()) return between_steps;
  after_ = 0;
  store::erase_from_memory(db_, current_time());
  return finish_run();
}

Timestamp Retention::believed_time() {
  const std::vector<Timestamp> earlier = store::retention_days(db_);
  std::vector<Timestamp> days = earlier;
  const Timestamp time = note_run(days, current_time(), last_use());
  if (days != earlier) store::save_retention_days(db_, days);
  return time;
}

Timestamp Retention::last_use() const {
  const std::vector<Session> latest = store::list_sessions(db_, {}, std::nullopt, 1).sessions;
  return latest.empty() ? 0 : latest.front().updated;
}

/// Rewriting a large file keeps every client waiting, so it waits for a lull itself.
std::chrono::milliseconds Retention::finish_run() {
  constexpr std::chrono::milliseconds lull = std::chrono::minutes(15);
  store::rewrite_if_small(db_);
  if (!store::may_have_remnants(db_)) return between_runs;
  // A daemon is started because a request is on its way, and a `forget` is one.
  if (!std::exchange(has_waited_, true)) return lull;
  if (std::abs(current_time() - last_use()) < lull.count()) return lull;
  store::rewrite(db_);
  has_waited_ = false;
  return between_runs;
}

}  // namespace reprise
