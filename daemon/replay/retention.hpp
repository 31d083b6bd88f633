// Removes the sessions that have been idle for `retention.idle_days`. A project's pins stay.
#pragma once

#include <chrono>
#include <cstdint>

#include "daemon/replay/live_settings.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

class Retention {
 public:
  static constexpr std::chrono::hours between_runs{24};

  Retention(Database& db, const LiveSettings& settings) : db_(db), settings_(settings) {}

  /// A run goes in short steps, so that requests are served in between. Returns the pause before
  /// the next step or run.
  std::chrono::milliseconds step();

 private:
  std::chrono::milliseconds finish_run();

  Database& db_;
  const LiveSettings& settings_;
  std::int64_t after_ = 0;
  bool has_waited_ = false;
};

}  // namespace reprise
