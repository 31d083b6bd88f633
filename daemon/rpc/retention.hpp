// Removes the sessions that have been idle for `retention.idle_days`. A project's pins stay.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "daemon/rpc/live_settings.hpp"
#include "daemon/store/database.hpp"
#include "proto/daemon_methods.hpp"

namespace reprise {

class Retention {
 public:
  static constexpr std::chrono::hours between_runs{24};

  Retention(Database& db, const LiveSettings& settings, std::vector<Event>& events)
      : db_(db), settings_(settings), events_(events) {}

  /// A run goes in short steps, so that requests are served in between. Returns the pause before
  /// the next step or run.
  std::chrono::milliseconds step();

 private:
  Database& db_;
  const LiveSettings& settings_;
  std::vector<Event>& events_;
  std::int64_t after_ = 0;
};

}  // namespace reprise
