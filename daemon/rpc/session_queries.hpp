#pragma once

#include "daemon/replay/epochs.hpp"
#include "daemon/replay/side_reads.hpp"
#include "daemon/store/database.hpp"
#include "proto/session_queries.hpp"
#include "proto/summarizer.hpp"
#include "proto/usage_methods.hpp"

namespace reprise {

/// Questions about sessions. They change nothing, and large ones are answered on another thread.
class SessionQueries {
 public:
  SessionQueries(Database& db, SideReads& side_reads, const Places& places, Epochs& epochs,
                 const LiveSettings& settings)
      : db_(db), side_reads_(side_reads), places_(places), epochs_(epochs), settings_(settings) {}

  SessionInfo get(const SessionParams& params);
  json::value list(const ListSessions::Params& params);
  json::value history(const GetHistory::Params& params);
  GetTimeline::Result timeline(const SessionParams& params);
  ListGaps::Result gaps(const ListGaps::Params& params);
  GetLosses::Result losses(const SessionParams& params);
  Replay preview(const SessionParams& params);
  GetGuidance::Result guidance(const SessionParams& params);
  json::value usage(const GetUsage::Params& params);

 private:
  Database& db_;
  SideReads& side_reads_;
  const Places& places_;
  Epochs& epochs_;
  const LiveSettings& settings_;
};

}  // namespace reprise
