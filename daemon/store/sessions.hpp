#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

std::optional<Session> find_session(Database& db, const SessionRef& ref);

/// A session with only its host and id. The rest comes with `save_session`.
Session create_session(Database& db, const SessionRef& ref, Timestamp now);

/// Also makes it the most recently active.
void save_session(Database& db, const Session& session);

std::int64_t count_sessions(Database& db);

struct SessionFilter {
  std::optional<std::string> host;
  std::optional<std::string> project;
  std::optional<std::string> id;
  std::optional<std::string> id_prefix;
  bool children = true;
};

struct SessionPage {
  std::vector<Session> sessions;     ///< Most recently active first.
  std::optional<std::int64_t> next;  ///< `after` for the next page, if there is one.
};

SessionPage list_sessions(Database& db, const SessionFilter& filter,
                          std::optional<std::int64_t> after, std::int64_t limit);

bool is_known_project(Database& db, const std::string& folder);

/// False if the latest session in `project`, of `host` if that is set, says that its host does not
/// trust it.
bool is_trusted(Database& db, const std::string& project, const std::optional<std::string>& host);

}  // namespace reprise::store
