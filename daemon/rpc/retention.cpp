#include "daemon/rpc/retention.hpp"

#include <utility>

#include "daemon/store/removal.hpp"

namespace reprise {

std::chrono::milliseconds Retention::step() {
  const std::int64_t after = std::exchange(after_, 0);
  // The file may ask for sessions to be kept for longer than the settings in force do.
  if (settings_.file_is_bad()) return between_runs;

  const std::optional<std::int64_t> next =
      store::expire_sessions(db_, after, current_time(), [&](std::string_view host) {
        return settings_.for_host(host).retention.idle_days;
      });
  if (!next) return between_runs;
  after_ = *next;
  return std::chrono::milliseconds(10);
}

}  // namespace reprise
