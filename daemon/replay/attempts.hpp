#pragma once

#include "daemon/replay/fact.hpp"
#include "daemon/replay/live_settings.hpp"
#include "daemon/store/database.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// A context's growth, and the attempts to compact it: their beginning and their failure.
class Attempts {
 public:
  Attempts(Database& db, const LiveSettings& settings) : db_(db), settings_(settings) {}

  ReportUsage::Result usage(Fact& fact, const ReportUsage::Params& params);
  Receipt requests(Fact& fact, const ReportRequests::Params& params);
  Receipt compacting(Fact& fact, const EventParams& params);
  Receipt failed(Fact& fact, const ReportCompactionFailed::Params& params);

  void warn_if_nearly_full(const Session& session);

 private:
  void retract(Fact& fact, const std::string& key);

  Database& db_;
  const LiveSettings& settings_;
};

}  // namespace reprise
