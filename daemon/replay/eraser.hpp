// Erases sessions while the others go on: in short steps, with the syncs to disk on another thread.
#pragma once

#include <memory>
#include <vector>

#include "daemon/replay/side_reads.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

class Eraser {
 public:
  Eraser(Database& db, BackgroundJobs& jobs, const SideReads& side_reads)
      : db_(db), jobs_(jobs), side_reads_(side_reads) {}

  /// It answers once all of the session is overwritten. The session is gone from the first try on.
  DeleteSession::Result remove(const DeleteSession::Params& params,
                               std::vector<Notification>& events);

  /// False once no hidden session is left, in the file or in its log.
  bool step();

 private:
  Database& db_;
  BackgroundJobs& jobs_;
  const SideReads& side_reads_;
  std::shared_ptr<BackgroundJob> flush_;  ///< The latest, from the first step to the last.
};

}  // namespace reprise
