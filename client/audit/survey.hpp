// What the compactions of many sessions have dropped, and what Reprise would have restored.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/recall/past_sessions.hpp"
#include "proto/problem.hpp"

namespace reprise {

/// Each thing counts once in its session, however many compactions lack it.
struct LossCount {
  LossKind kind = LossKind::skill;
  std::int64_t dropped = 0;
  std::int64_t restored = 0;  ///< Of those.
  /// Not kept by a compaction whose summary cannot be read, so it may have been in that.
  std::int64_t unknown = 0;
  std::int64_t unknown_restored = 0;
};
BOOST_DESCRIBE_STRUCT(LossCount, (), (kind, dropped, restored, unknown, unknown_restored))

struct HostCount {
  std::string host;
  std::int64_t sessions = 0;
  std::int64_t compactions = 0;
  std::int64_t unreadable_summaries = 0;
};
BOOST_DESCRIBE_STRUCT(HostCount, (), (host, sessions, compactions, unreadable_summaries))

/// One compaction.
struct LossExample : GetLosses::Result {
  std::string host;
  std::string id;
  std::string transcript;
  std::optional<std::string> request;
  Timestamp time = 0;
};
BOOST_DESCRIBE_STRUCT(LossExample, (GetLosses::Result), (host, id, transcript, request, time))

struct Survey {
  std::vector<HostCount> hosts;
  std::vector<LossCount> losses{
      {LossKind::skill}, {LossKind::message}, {LossKind::decision}, {LossKind::check}};
  std::optional<LossExample> example;  ///< The latest that dropped what Reprise restores.
  std::vector<Problem> problems;       ///< The records that could not be read.
};
BOOST_DESCRIBE_STRUCT(Survey, (), (hosts, losses, example, problems))

struct SurveyOptions {
  Timestamp since = 0;
  std::function<bool(const PastSession&)> may_quote;
  std::function<void(double)> on_progress;  ///< From 0 to 1.
};

/// It stores nothing.
Survey survey_of(std::span<const PastSession> sessions, const SurveyOptions& options);

}  // namespace reprise
