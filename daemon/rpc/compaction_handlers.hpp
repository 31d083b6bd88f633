#pragma once

#include "daemon/rpc/replayer.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// A context's growth, and each step of a compaction.
class CompactionHandlers {
 public:
  CompactionHandlers(Database& db, const Workspaces& workspaces, const LiveSettings& settings)
      : db_(db), workspaces_(workspaces), settings_(settings), replayer_(db) {}

  ReportUsage::Result usage(Fact& fact, const ReportUsage::Params& params);
  Receipt compacting(Fact& fact, const EventParams& params);
  Receipt compaction_failed(Fact& fact, const ReportCompactionFailed::Params& params);
  Replay compacted(Fact& fact, const ReportCompacted::Params& params);
  Receipt confirm(Fact& fact, const ConfirmReplay::Params& params);
  Receipt summary(Fact& fact, const ReportSummary::Params& params);

  [[nodiscard]] Summarizer summarizer(const GetSummarizer::Params& params) const;

 private:
  void retract(Session& session, const std::string& key);

  Database& db_;
  const Workspaces& workspaces_;
  const LiveSettings& settings_;
  Replayer replayer_;
};

}  // namespace reprise
