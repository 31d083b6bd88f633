#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "daemon/background/jobs.hpp"
#include "daemon/replay/fact.hpp"
#include "daemon/replay/live_settings.hpp"
#include "daemon/session/task.hpp"
#include "daemon/store/database.hpp"
#include "proto/activity.hpp"
#include "proto/session_facts.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// Keeps the thread of a session's work: what the user said, and where the task stands.
class Activity {
 public:
  Activity(Database& db, BackgroundJobs& jobs, const LiveSettings& settings)
      : db_(db), jobs_(jobs), settings_(settings) {}

  Receipt report(Fact& fact, const ReportActivity::Params& params);
  GetWords::Result words(const SessionParams& params);
  WithdrawText::Result withdraw(const WithdrawText::Params& params);

  enum class Extent : std::uint8_t { some, all };
  void add_words(Fact& fact, const std::vector<UserWords>& words, Extent extent = Extent::some);

  /// Forgets the session's own messages but for those with these ids.
  void keep_words(Fact& fact, const std::vector<std::string>& ids);

  /// Adds the prompt that was held back for this turn, if there is one.
  void accept_prompt(Fact& fact, const std::string& turn);

  /// `task` is the session's, and the caller stores it.
  void update_task(Fact& fact, const ReportActivity::Params& params, Task& task);

 private:
  Database& db_;
  BackgroundJobs& jobs_;
  const LiveSettings& settings_;
  /// By session: the latest prompt that a hook may have blocked, which must not reach the disk.
  std::map<std::int64_t, UserWords> in_doubt_;
};

}  // namespace reprise
