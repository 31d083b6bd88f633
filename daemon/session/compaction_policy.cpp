#include "daemon/session/compaction_policy.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "config/host_profile.hpp"
#include "proto/globs.hpp"

namespace reprise {
namespace {

/// 30 seconds after one failure, doubling to 16 minutes.
Timestamp pause_after(std::int64_t failures) {
  return Timestamp{30'000} << std::clamp<std::int64_t>(failures - 1, 0, 5);
}

std::int64_t configured_limit(const Session& session, const CompactionSettings& settings) {
  std::int64_t limit = settings.limit_tokens;
  if (!session.model) return limit;
  const std::string model = session.model_id().value_or("");
  std::size_t longest = 0;
  for (const auto& [glob, tokens] : settings.models) {
    if (glob.size() <= longest || !matches_any({&glob, 1}, model)) continue;
    longest = glob.size();
    limit = tokens;
  }
  return limit;
}

}  // namespace

std::int64_t context_limit(const Session& session, const CompactionSettings& settings) {
  const std::int64_t limit = configured_limit(session, settings);
  return session.context_window ? std::min(limit, *session.context_window * 4 / 5) : limit;
}

std::optional<std::int64_t> compaction_point(const Session& session,
                                             const CompactionSettings& settings) {
  if (session.compacts_at)
    return std::min(*session.compacts_at, session.context_window.value_or(*session.compacts_at));
  const HostProfile& host = profile_of(session.host);
  if (host.compacts_at_percent && session.context_window)
    return *session.context_window * *host.compacts_at_percent / 100;
  // Reprise's own limit says nothing of a host that is known to compact by itself.
  if (!host.program.empty() && !host.needs_summarizer) return std::nullopt;
  return context_limit(session, settings);
}

bool is_nearly_full(const Session& session, const CompactionSettings& settings) {
  const auto& tokens = session.usage.context_tokens;
  const std::optional<std::int64_t> point = compaction_point(session, settings);
  return tokens && point && is_near(*tokens, *point);
}

bool is_compacting(const Session& session, const CompactionSettings& settings, Timestamp now) {
  return session.compacting_since && now < *session.compacting_since + settings.timeout_s * 1000;
}

bool is_at_limit(const Session& session, const CompactionSettings& settings) {
  const auto& tokens = session.usage.context_tokens;
  return tokens && *tokens >= context_limit(session, settings);
}

std::optional<std::string> reason_to_wait(const Session& session,
                                          const CompactionSettings& settings,
                                          const std::optional<SinceCompaction>& since,
                                          Timestamp now) {
  if (is_compacting(session, settings, now)) return "one is under way";
  if (const auto& failure = session.failure) {
    const Timestamp left = failure->time + pause_after(session.failures_in_a_row) - now;
    if (left > 0)
      return fmt::format("the next try is in {} s at the earliest", (left + 999) / 1000);
  }
  // Another would get no further, until there is much more to remove.
  if (since && since->least >= context_limit(session, settings)) {
    const std::int64_t worth_it = since->first + since->first / 2;
    if (session.usage.context_tokens.value_or(0) < worth_it) {
      return fmt::format(
          "the last one did not get under the limit, so the next waits for {} "
          "tokens; raise the limit or lower replay.budget_tokens",
          worth_it);
    }
  }
  return std::nullopt;
}

}  // namespace reprise
