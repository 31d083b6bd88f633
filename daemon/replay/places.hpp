// Which project a directory belongs to, and following a session whose folder changes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "daemon/background/jobs.hpp"
#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

class Places {
 public:
  Places(Database& db, BackgroundJobs& jobs) : db_(db), jobs_(jobs) {}

  /// If the directory does not answer, it is the nearest project above it that is known.
  [[nodiscard]] std::string project_at(const std::string& directory) const;

  /// That project, and the other worktrees of its repository.
  [[nodiscard]] std::vector<std::string> worktrees_around(const std::string& directory) const;

  /// The one that is checked out now, or else the last that is known.
  [[nodiscard]] std::optional<std::string> branch_at(const Session& session) const;

  /// A session with the fields of `ref` applied. Nothing is stored.
  [[nodiscard]] Session updated(Session session, const SessionRef& ref) const;

  /// If the session's earlier project is gone, it is taken to have been renamed: its skills and
  /// pinned files move along. Its pins become the session's own, as the new folder may be another
  /// project.
  void follow_rename(const Session& session, const std::string& earlier_project) const;

 private:
  /// Whether the whole session has moved to `directory`, and not just the model's shell.
  [[nodiscard]] bool has_moved(const Session& session, const std::string& directory) const;

  Database& db_;
  BackgroundJobs& jobs_;
  /// By directory. A session that has one as its project looks again at each call.
  mutable std::map<std::string, std::string> guesses_;
};

}  // namespace reprise
