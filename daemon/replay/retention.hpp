// Removes the sessions that have been idle for `retention.idle_days`. A project's pins stay.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "daemon/replay/eraser.hpp"
#include "daemon/replay/live_settings.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

/// Adds a run at `now` to the `days` of the last ones, and returns the time that ages are measured
/// against. After a jump of the clock, that stays behind until three more days have seen use.
Timestamp note_run(std::vector<Timestamp>& days, Timestamp now, Timestamp last_use);

class Retention {
 public:
  static constexpr std::chrono::hours between_runs{24};

  Retention(Database& db, const LiveSettings& settings, Eraser& eraser)
      : db_(db), settings_(settings), eraser_(eraser) {}

  /// A run goes in short steps, so that requests are served in between. Returns the pause before
  /// the next step or run.
  std::chrono::milliseconds step();

 private:
  Timestamp believed_time();
  [[nodiscard]] Timestamp last_use() const;
  std::chrono::milliseconds finish_run();

  Database& db_;
  const LiveSettings& settings_;
  Eraser& eraser_;
  std::optional<std::int64_t> after_ = 0;  ///< Unset while the sessions that it found are erased.
  bool has_waited_ = false;
};

}  // namespace reprise
