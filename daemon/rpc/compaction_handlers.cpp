#include "daemon/rpc/compaction_handlers.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "daemon/rpc/checks.hpp"
#include "daemon/session/compaction_policy.hpp"
#include "daemon/session/host_restores.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/facts.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/memories.hpp"
#include "daemon/store/usage.hpp"
#include "proto/tokens.hpp"
#include "proto/utf8.hpp"

namespace reprise {
namespace {

constexpr std::size_t longest_summary = std::size_t{1} << 20U;
constexpr std::int64_t heaviest_reason = 2000;

/// Far above any model's, and low enough that totals stay exact in a JavaScript number.
void check_tokens(std::string_view field, std::int64_t tokens) {
  constexpr std::int64_t most = 10'000'000'000;
  if (tokens > most) throw bad_field(field, fmt::format("more than {} in one request", most));
}

void check_handoff(const std::string& summary) {
  if (is_blank(summary))
    throw RpcError(ErrorCode::handoff_refused, "handoff: the summary is blank");
  if (summary.size() > max_handoff_size) {
    throw RpcError(ErrorCode::handoff_refused,
                   fmt::format("handoff: the summary is over {} KiB", max_handoff_size >> 10U));
  }
}

}  // namespace

ReportUsage::Result CompactionHandlers::usage(Fact& fact, const ReportUsage::Params& params) {
  check_tokens("input_tokens", params.input_tokens);
  check_tokens("output_tokens", params.output_tokens);
  check_tokens("cached_tokens", params.cached_tokens.value_or(0));
  Session& session = fact.session;
  const CompactionSettings& settings = settings_.for_host(session.host).compaction;
  fact.repeat = !store::record_usage(db_, session, params, fact.time);
  if (session.asked_to_compact && !is_compacting(session, settings, fact.time)) {
    // Waiting for it was pause enough, so this does not put the next attempt off.
    store::add_failure(
        db_, session,
        {fact.time, fmt::format("the client gave no result within {} s", settings.timeout_s)});
    session.asked_to_compact = false;
  }

  ReportUsage::Result result{.context_tokens = session.usage.context_tokens,
                             .limit = context_limit(session, settings),
                             .repeat = fact.repeat};
  // Nobody would act on the answer to a spooled fact.
  const bool due = fact.deliver && params.more_work == true && is_at_limit(session, settings);
  if (due && !reason_to_wait(session, settings, store::since_compaction(db_, session), fact.time)) {
    session.compacting_since = fact.time;
    session.asked_to_compact = session.moved_on = true;
    result.action = Action::compact;
    result.summarizer = settings_.summarizer(session.host);
  }
  return result;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): bound like the others.
Receipt CompactionHandlers::compacting(Fact& fact, const EventParams& /*params*/) {
  if (!fact.repeat) {
    fact.session.compacting_since = fact.time;
    fact.session.moved_on = true;
  }
  return fact.receipt();
}

Receipt CompactionHandlers::compaction_failed(Fact& fact,
                                              const ReportCompactionFailed::Params& params) {
  if (fact.repeat) return fact.receipt();
  check_identifier("compaction_key", params.compaction_key);
  if (params.compaction_key) retract(fact.session, *params.compaction_key);
  FailedCompaction failure{fact.time, std::string(prefix_within(params.reason, heaviest_reason))};
  store::add_failure(db_, fact.session, failure);
  fact.session.fail_compaction(std::move(failure));
  return fact.receipt();
}

Replay CompactionHandlers::compacted(Fact& fact, const ReportCompacted::Params& params) {
  if (params.handoff) check_handoff(*params.handoff);
  if (params.kept) check_length("kept", params.kept->size());
  if (!fact.key) fact.repeat = !fact.session.moved_on;
  // A client that has given its hand-off up no longer reads the answer.
  if (fact.repeat && params.handoff && fact.key != fact.session.compaction_key)
    return empty_replay(fact.session, true);
  if (fact.repeat) return replayer_.hand_over(fact);

  const Workspace workspace = workspaces_.fresh(fact.session);
  Memory memory = store::load_memory(db_, fact.session);
  memory.clear_context();
  Compaction record{.summary = params.handoff};
  if (params.kept) record.omitted = keep_skills(memory, workspace, *params.kept);
  std::vector<Omission> omitted =
      replayer_.compact(fact, fact.key, memory, workspace, std::move(record));
  store::save_memory(db_, fact.session, memory);
  return replayer_.hand_over(fact, std::move(omitted));
}

Receipt CompactionHandlers::confirm(Fact& fact, const ConfirmReplay::Params& params) {
  if (fact.repeat) return fact.receipt();
  check_length("injected", params.injected.size());
  check_length("present", params.present.size());
  std::set<std::string> missing;
  for (const Injection& issued :
       store::injections_in(db_, fact.session, store::InjectionState::issued)) {
    const auto holds_it = [&](const std::string& text) {
      return text.find(issued.text) != std::string::npos;
    };
    if (!store::is_opening(db_, issued) || std::ranges::any_of(params.injected, holds_it)) continue;
    // One that a later hook took has been made good already.
    if (!params.until || !store::issued_after(db_, issued, *params.until))
      store::set_state(db_, issued, store::InjectionState::owed);
    missing.insert(issued.name.value_or(std::string(name_of(issued.kind))));
  }

  for (const ReplayedItem& item : store::opening_of(db_, fact.session, fact.session.epoch)) {
    if (!item.delivered) missing.insert(item.name.value_or(std::string(name_of(item.kind))));
  }

  const Workspace workspace = workspaces_.of(fact.session);
  Memory memory = store::load_memory(db_, fact.session);
  std::map<const RememberedSkill*, std::size_t> found;
  for (const ContextItem& item : params.present) {
    const RememberedSkill* skill = workspace.recall(memory, item);
    if (skill == nullptr) continue;
    found[skill] = std::max(found[skill], found_in_host(*skill, item));
  }
  for (RememberedSkill& skill : memory.skills) {
    if (skill.state != SkillState::loaded || found[&skill] >= skill.from_host) continue;
    skill.from_host = found[&skill];
    skill.state = SkillState::due;
    if (skill.from_host == 0) skill.host_copy = HostCopy::none;
    missing.insert(skill.copy.name);
  }
  if (!missing.empty()) {
    replayer_.settle(fact, memory, workspace);
    store::save_memory(db_, fact.session, memory);
  }
  store::set_confirmed(db_, fact.session, {missing.begin(), missing.end()});
  return fact.receipt();
}

Receipt CompactionHandlers::summary(Fact& fact, const ReportSummary::Params& params) {
  if (params.text.size() > longest_summary) {
    throw RpcError(ErrorCode::over_limit, "text: a summary may have at most 1 MiB");
  }
  if (!fact.repeat && !store::set_latest_summary(db_, fact.session, params.text)) {
    throw bad_field("session", "has had no compaction for a summary to belong to");
  }
  return fact.receipt();
}

Summarizer CompactionHandlers::summarizer(const GetSummarizer::Params& params) const {
  return settings_.summarizer(params.host.value_or(""));
}

/// If the compaction has yet to arrive, it will now be a repeat. If it has arrived, it is undone:
/// the host still has its whole context, and is owed what it was owed before.
void CompactionHandlers::retract(Session& session, const std::string& key) {
  if (store::claim_key(db_, session, ReportCompacted::method, key)) return;
  const std::optional<Checkpoint> checkpoint = store::find_checkpoint(db_, session);
  const bool began_this_epoch =
      session.compaction_key == key && store::find_compaction(db_, session, key) == session.epoch;
  if (!began_this_epoch || !checkpoint) return;
  store::undo_compactions_after(db_, session, session.epoch - 1);
  store::resume_previous_epoch(db_, session);
  Memory memory = store::load_memory(db_, session);
  go_back_to(*checkpoint, session, memory);
  store::save_memory(db_, session, memory);
}

}  // namespace reprise
