#pragma once

#include "daemon/rpc/workspace.hpp"
#include "daemon/store/database.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// Questions about sessions. They change nothing.
class QueryHandlers {
 public:
  QueryHandlers(Database& db, const Workspaces& workspaces, const LiveSettings& settings)
      : db_(db), workspaces_(workspaces), settings_(settings) {}

  SessionInfo get(const SessionParams& params);
  ListSessions::Result list(const ListSessions::Params& params);
  GetHistory::Result history(const SessionParams& params);
  GetTimeline::Result timeline(const SessionParams& params);
  Replay preview(const SessionParams& params);

 private:
  Session require(const SessionRef& ref);
  SessionInfo describe(const Session& session);

  Database& db_;
  const Workspaces& workspaces_;
  const LiveSettings& settings_;
};

}  // namespace reprise
