#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "daemon/background/jobs.hpp"
#include "daemon/replay/fact.hpp"
#include "daemon/replay/live_settings.hpp"
#include "daemon/session/task.hpp"
#include "daemon/session/words.hpp"
#include "daemon/store/database.hpp"
#include "daemon/tracker/task_news.hpp"
#include "proto/activity.hpp"
#include "proto/session_facts.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// What the session's relative paths and `~` stand for.
Folders folders_of(const Session& session);

/// Keeps the thread of a session's work: what the user said, and where the task stands.
class Activity {
 public:
  Activity(Database& db, BackgroundJobs& jobs, const LiveSettings& settings)
      : db_(db), jobs_(jobs), settings_(settings) {}

  Receipt report(Fact& fact, const ReportActivity::Params& params);
  GetWords::Result words(const GetWords::Params& params);
  WithdrawText::Result withdraw(const WithdrawText::Params& params);

  void add_words(Fact& fact, const UserWords& words);

  /// With `all`, the one turn has every message of the conversation.
  enum class Extent : std::uint8_t { some, all };
  /// Loads the session once, however many turns there are.
  void add_turns(Fact& fact, const std::vector<ReportedTurn>& turns, Extent extent = Extent::some);

  /// Forgets the session's own messages but for those with these ids.
  void keep_words(Fact& fact, const std::vector<std::string>& ids);

  /// Adds the prompt that was held back for this turn, if there is one.
  void accept_prompt(Fact& fact, const std::string& turn);

  /// For these two, `task` is the session's, and the caller stores it.
  void update_task(Fact& fact, TaskNews news, Task& task);
  void begin_request(Fact& fact, Task& task);

 private:
  /// Keeps in memory a prompt that a hook may yet block, and returns the other messages.
  std::vector<Message> hold_back_doubtful(const Fact& fact,
                                          const std::vector<ReportedMessage>& reported);

  /// Keeps the task as it stands, at its first change in a turn, in case that turn is undone.
  void note_change(Fact& fact, const Task& task);

  Database& db_;
  BackgroundJobs& jobs_;
  const LiveSettings& settings_;
  /// By session: the latest prompt that a hook may have blocked, which must not reach the disk.
  std::map<std::int64_t, UserWords> in_doubt_;
};

}  // namespace reprise
