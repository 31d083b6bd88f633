// Notices that a host has deleted a session, by its transcript.
//
// Nothing is deleted in doubt. The daemon itself must have seen the file. The folder in which the
// host keeps such files must still be the same one, and the file must be nowhere else in the host's
// folder, even compressed.
#pragma once

#include <chrono>
#include <memory>
#include <utility>

#include "daemon/background/jobs.hpp"
#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

class Transcripts {
 public:
  Transcripts(Database& db, BackgroundJobs& jobs) : db_(db), jobs_(jobs) {}

  /// Remembers the file that the session's cursor names, once it is there.
  void note(const Session& session);

  /// Whether a transcript has been seen for the first time since this was last asked. A host
  /// cleans up as it begins a session.
  bool take_news() { return std::exchange(has_news_, false); }

  /// Whether the last search is long enough ago for another.
  [[nodiscard]] bool is_search_due() const;

  /// Hides the sessions whose transcripts are deleted. True while it must be called again for that.
  bool search();

  /// The same within a call, which waits for the search unless a folder hangs.
  void search_and_wait();

 private:
  Database& db_;
  BackgroundJobs& jobs_;
  bool has_news_ = false;
  std::shared_ptr<BackgroundJob> search_;
  Moment began_;
  Moment due_;
};

}  // namespace reprise
