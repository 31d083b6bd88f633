#pragma once

#include "daemon/replay/epochs.hpp"
#include "daemon/store/database.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// Questions about sessions. They change nothing.
class SessionQueries {
 public:
  SessionQueries(Database& db, Epochs& epochs, const LiveSettings& settings)
      : db_(db), epochs_(epochs), settings_(settings) {}

  SessionInfo get(const SessionParams& params);
  ListSessions::Result list(const ListSessions::Params& params);
  GetHistory::Result history(const SessionParams& params);
  GetTimeline::Result timeline(const SessionParams& params);
  Replay preview(const SessionParams& params);

 private:
  Session require(const SessionRef& ref);
  SessionInfo describe(const Session& session);

  Database& db_;
  Epochs& epochs_;
  const LiveSettings& settings_;
};

}  // namespace reprise
