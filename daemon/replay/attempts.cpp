#include "daemon/replay/attempts.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/text/tokens.hpp"
#include "daemon/replay/state_change.hpp"
#include "daemon/session/checkpoint.hpp"
#include "daemon/session/compaction_policy.hpp"
#include "daemon/session/payload.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/facts.hpp"
#include "daemon/store/usage.hpp"

namespace reprise {

ReportUsage::Result Attempts::usage(Fact& fact, const ReportUsage::Params& params) {
  Session& session = fact.session;
  const CompactionSettings& settings = settings_.for_host(session.host).compaction;
  const Request request{.input_tokens = params.input_tokens,
                        .output_tokens = params.output_tokens,
                        .cached_tokens = params.cached_tokens,
                        .auxiliary = params.auxiliary,
                        .before_compaction = params.before_compaction,
                        .key = params.key};
  fact.repeat = !store::record_usage(db_, session, request, fact.time);
  if (params.estimated == true && params.auxiliary != true) session.usage.estimated = true;

  if (session.asked_to_compact && !is_compacting(session, settings, fact.time)) {
    // Waiting for it was pause enough, so this does not put the next attempt off.
    store::add_failure(
        db_, session,
        {fact.time, fmt::format("the client gave no result within {} s", settings.timeout_s)});
    session.asked_to_compact = false;
  }

  warn_if_nearly_full(session);

  ReportUsage::Result result{.context_tokens = session.usage.context_tokens,
                             .limit = context_limit(session, settings),
                             .repeat = fact.repeat};
  // Nobody would act on the answer to a spooled fact.
  const bool due = fact.deliver && params.more_work == true && is_at_limit(session, settings);
  if (due && !reason_to_wait(session, settings, store::since_compaction(db_, session), fact.time)) {
    session.begin_compacting(fact.time);
    session.asked_to_compact = true;
    result.action = Action::compact;
    result.summarizer = settings_.summarizer(session.host);
  }
  return result;
}

Receipt Attempts::requests(Fact& fact, const ReportRequests::Params& params) {
  for (const Request& each : params.requests)
    store::record_usage(db_, fact.session, each, fact.time);
  warn_if_nearly_full(fact.session);
  return fact.receipt();
}

void Attempts::warn_if_nearly_full(const Session& session) {
  const CompactionSettings& settings = settings_.for_host(session.host).compaction;
  if (!settings.warn_when_full || !is_nearly_full(session, settings)) return;
  const Injection warning = nearly_full();
  if (!store::has_injection_like(db_, session, warning))
    store::add_injection(db_, session, {warning, session.epoch});
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): bound like the others.
Receipt Attempts::compacting(Fact& fact, const EventParams& /*params*/) {
  if (!fact.repeat) fact.session.begin_compacting(fact.time);
  return fact.receipt();
}

Receipt Attempts::failed(Fact& fact, const ReportCompactionFailed::Params& params) {
  constexpr std::int64_t heaviest_reason = 2000;
  if (fact.repeat) return fact.receipt();
  if (params.compaction_key) retract(fact, *params.compaction_key);
  FailedCompaction failure{fact.time, std::string(prefix_within(params.reason, heaviest_reason))};
  store::add_failure(db_, fact.session, failure);
  fact.session.fail_compaction(std::move(failure));
  return fact.receipt();
}

/// If the compaction has yet to arrive, it will now be a repeat. If it has arrived, it is undone.
void Attempts::retract(Fact& fact, const std::string& key) {
  const Session& session = fact.session;
  if (store::claim_key(db_, session, ReportCompacted::method, key)) return;
  const std::optional<Checkpoint> checkpoint = store::find_checkpoint(db_, session);
  const bool began_this_epoch =
      session.compaction_key == key && store::find_compaction(db_, session, key) == session.epoch;
  if (!began_this_epoch || !checkpoint) return;

  StateChange change(db_, fact);
  SessionState state =
      undo(change.before(), *checkpoint,
           store::injections_of(db_, session, session.epoch - 1, store::Texts::without));
  if (const auto earlier = store::context_before(db_, session, session.compacted_at - 1))
    state.session.compacted_at = earlier->compacted_at;
  change.commit(std::move(state));
  store::undo_compactions_after(db_, session, session.epoch - 1);
}

}  // namespace reprise
