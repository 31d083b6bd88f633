#include "daemon/replay/retention.hpp"

#include <cstdlib>
#include <utility>

#include "daemon/store/removal.hpp"
#include "daemon/store/sessions.hpp"

namespace reprise {

std::chrono::milliseconds Retention::step() {
  const std::int64_t after = std::exchange(after_, 0);
  // The file may ask for sessions to be kept for longer than the settings in force do.
  if (settings_.file_is_bad()) return between_runs;

  const std::optional<std::int64_t> next = store::expire_sessions(
      db_, after, current_time(),
      [&](std::string_view host) { return settings_.for_host(host).retention.idle_days; });
  if (!next) return finish_run();
  after_ = *next;
  return std::chrono::milliseconds(10);
}

/// Rewriting a large file keeps every client waiting, so it waits for a lull itself.
std::chrono::milliseconds Retention::finish_run() {
  constexpr std::chrono::milliseconds lull = std::chrono::minutes(15);
  store::rewrite_if_small(db_);
  if (!store::may_have_remnants(db_)) return between_runs;
  // A daemon is started because a request is on its way.
  if (!std::exchange(has_waited_, true)) return lull;
  const std::vector<Session> latest = store::list_sessions(db_, {}, std::nullopt, 1).sessions;
  if (!latest.empty() && std::abs(current_time() - latest.front().updated) < lull.count())
    return lull;
  store::rewrite(db_);
  return between_runs;
}

}  // namespace reprise
