#include "daemon/rpc/session_handlers.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "daemon/rpc/checks.hpp"
#include "daemon/session/tokens.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/memories.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/usage.hpp"

namespace reprise {
namespace {

constexpr std::size_t longest_summary = std::size_t{1} << 20U;
constexpr std::int64_t heaviest_reason = 2000;

/// Far above any model's, and low enough that totals stay exact in a JavaScript number.
void check_tokens(std::string_view field, std::int64_t tokens) {
  constexpr std::int64_t most = 10'000'000'000;
  if (tokens > most) throw bad_field(field, fmt::format("more than {} in one request", most));
}

}  // namespace

Replay SessionHandlers::message(Fact& fact, const ReportMessage::Params& /*params*/) {
  if (fact.repeat) return replayer_.hand_over(fact);
  fact.session.moved_on = true;
  const Memory before = store::load_memory(db_, fact.session);
  Memory memory = before;
  const Workspace workspace = workspaces_.of(fact.session);
  replayer_.replan_if_outdated(fact.session, memory, workspace);
  std::vector<Omission> omitted = replayer_.settle(fact, memory, workspace);
  if (memory != before) store::save_memory(db_, fact.session, memory);
  return replayer_.hand_over(fact, std::move(omitted));
}

ReportUsage::Result SessionHandlers::usage(Fact& fact, const ReportUsage::Params& params) {
  check_tokens("input_tokens", params.input_tokens);
  check_tokens("output_tokens", params.output_tokens);
  check_tokens("cached_tokens", params.cached_tokens.value_or(0));
  Session& session = fact.session;
  store::record_usage(db_, session, params, fact.time);
  return {.context_tokens = session.usage.context_tokens,
          .limit = session.context_limit(settings_.for_host(session.host).compaction),
          .repeat = fact.repeat};
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): bound like the others.
Receipt SessionHandlers::compacting(Fact& fact, const EventParams& /*params*/) {
  if (!fact.repeat) {
    fact.session.compacting_since = fact.time;
    fact.session.moved_on = true;
  }
  return fact.receipt();
}

Receipt SessionHandlers::compaction_failed(Fact& fact,
                                           const ReportCompactionFailed::Params& params) {
  if (!fact.repeat) {
    fact.session.compacting_since.reset();
    store::add_failure(db_, fact.session,
                       {fact.time, std::string(prefix_within(params.reason, heaviest_reason))});
  }
  return fact.receipt();
}

Replay SessionHandlers::compacted(Fact& fact, const ReportCompacted::Params& params) {
  if (!fact.key) fact.repeat = !fact.session.moved_on;
  if (fact.repeat) return replayer_.hand_over(fact);

  const Workspace workspace = workspaces_.fresh(fact.session);
  Memory memory = store::load_memory(db_, fact.session);
  memory.clear_context();
  Compaction record;
  if (params.kept) record.omitted = keep_skills(memory, workspace, *params.kept);
  std::vector<Omission> omitted =
      replayer_.compact(fact, fact.key, memory, workspace, std::move(record));
  store::save_memory(db_, fact.session, memory);
  return replayer_.hand_over(fact, std::move(omitted));
}

Receipt SessionHandlers::summary(Fact& fact, const ReportSummary::Params& params) {
  if (params.text.size() > longest_summary) {
    throw RpcError(ErrorCode::over_limit, "text: a summary may have at most 1 MiB");
  }
  if (!fact.repeat && !store::set_latest_summary(db_, fact.session, params.text)) {
    throw bad_field("session", "has had no compaction for a summary to belong to");
  }
  return fact.receipt();
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): bound like the others.
Receipt SessionHandlers::resumed(Fact& fact, const EventParams& /*params*/) {
  if (!fact.repeat) {
    fact.session.resumed = fact.time;
    fact.session.compacting_since.reset();
  }
  return fact.receipt();
}

Replay SessionHandlers::pending(Fact& fact, const SessionParams& /*params*/) {
  return replayer_.hand_over(fact);
}

Replay SessionHandlers::context(Fact& fact, const SessionParams& /*params*/) {
  Replay replay = replayer_.hand_over(fact);
  replay.injections = store::injections_in(db_, fact.session, store::InjectionState::issued);
  replay.omitted = store::current_omissions(db_, fact.session);
  return replay;
}

DeleteSession::Result SessionHandlers::remove(const DeleteSession::Params& params) {
  check_session(params.session);
  const Timestamp now = current_time();
  const std::int64_t deleted =
      store::forget_session(db_, params.session, std::min(now, params.at.value_or(now)));
  if (deleted == 0) throw unknown_session(params.session);
  return {.deleted = deleted};
}

}  // namespace reprise
