#include "daemon/replay/epochs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text/digest.hpp"
#include "base/text/lists.hpp"
#include "config/text_file.hpp"
#include "daemon/replay/observed_reads.hpp"
#include "daemon/replay/outbox.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/session/checkpoint.hpp"
#include "daemon/session/host_restores.hpp"
#include "daemon/session/payload.hpp"
#include "daemon/session/words_text.hpp"
#include "daemon/store/announcements.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/facts.hpp"
#include "daemon/store/injections.hpp"

namespace reprise {
namespace {

/// One of the user's messages, or all of them; or the output of a command or a subagent.
bool is_of_thread(const ContextItem& item) {
  return item.kind == Kind::words || (item.kind == Kind::task && item.name);
}

/// A bare word may be a kind, unless the session has a skill of that name.
Kind kind_of(const ContextItem& item, const Work& work) {
  if (item.kind || item.path || item.seen_as || !item.name ||
      work.find_by_name(*item.name) != nullptr)
    return item.kind.value_or(Kind::skill);
  const Kind named = decode<Kind>(json::value(*item.name));
  return named != Kind::other ? named : Kind::skill;
}

/// The paths of the skills among `items`. One that a client only names, and whose load was never
/// reported, joins `work`.
std::vector<std::string> skill_paths(std::span<const ContextItem> items, Work& work,
                                     const Workspace& workspace) {
  std::vector<std::string> paths = skills_seen_in(items, work, workspace);
  for (const ContextItem& item : items) {
    if (item.seen_as || item.kind.value_or(Kind::skill) != Kind::skill) continue;
    if (const LoadedSkill* known = workspace.find_loaded(work, item)) {
      paths.push_back(known->copy.path);
    } else if (std::optional<SkillCopy> copy = workspace.read(item)) {
      paths.push_back(copy->path);
      if (work.find_by_path(copy->path) == nullptr) work.add_skill({std::move(*copy)});
    }
  }
  return paths;
}

/// The skills that `items` name. One that `work` has keeps its earlier text.
std::vector<LoadedSkill> skills_named(std::span<const ContextItem> items, const Work& work,
                                      const Workspace& workspace,
                                      std::vector<Omission>& not_found) {
  std::vector<LoadedSkill> skills;
  const std::vector<std::string> seen = skills_seen_in(items, work, workspace);
  for (const LoadedSkill& skill : work.skills) {
    if (std::ranges::find(seen, skill.copy.path) != seen.end()) skills.push_back(skill);
  }
  for (const ContextItem& item : items) {
    if (item.seen_as) continue;
    const LoadedSkill* known = workspace.find_loaded(work, item);
    if (std::optional<SkillCopy> copy = known != nullptr ? known->copy : workspace.read(item)) {
      skills.push_back(
          {std::move(*copy), item.host_restores == true ? HostCopy::restored : HostCopy::none});
    } else {
      not_found.push_back({.name = item.name ? item.name : item.path,
                           .reason = Reason::not_found,
                           .detail = "the host loaded it, but no usable file was found"});
    }
  }
  return skills;
}

Observation observe_present(std::vector<ContextItem> items, SessionState& state,
                            const Workspace& workspace) {
  std::set<Kind> kinds;
  for (ContextItem& item : items) kinds.insert(item.kind.emplace(kind_of(item, state.work)));
  const std::vector<std::string> paths = skill_paths(items, state.work, workspace);
  Observation seen = observe_items(state, std::move(kinds), paths);
  for (const ContextItem& item : items) {
    if (item.kind == Kind::pins && item.seen_as && item.name)
      seen.pins.push_back(item.name.value_or(""));
  }
  if (!seen.pins.empty()) seen.kinds.erase(Kind::pins);
  for (const ContextItem& item : items) {
    if (!is_of_thread(item)) continue;
    seen.held.push_back(item.text ? short_digest(*item.text)
                                  : item.name.value_or(std::string(every_message)));
  }
  return seen;
}

/// Adds how much of each skill the host has brought into the first request.
void add_brought_by_host(std::span<const ContextItem> present, const SessionState& state,
                         const Workspace& workspace, FirstRequest& request) {
  std::vector<ContextItem> outputs;
  for (const ContextItem& item : present) {
    if (item.seen_as == Channel::output) {
      outputs.push_back(item);
    } else if (const LoadedSkill* skill = item.kind.value_or(Kind::skill) == Kind::skill
                                              ? workspace.find_loaded(state.work, item)
                                              : nullptr) {
      const std::size_t bytes = found_in_host(skill->copy, state.context.skill(skill->copy.path),
                                              item, workspace.profile());
      request.from_host.push_back({skill->copy.path, static_cast<std::int64_t>(bytes)});
    }
  }
  for (const std::string& path : skills_seen_in(outputs, state.work, workspace))
    request.from_host.push_back({path, static_cast<std::int64_t>(max_text_file_size)});
}

}  // namespace

Replay Epochs::compacted(Fact& fact, const ReportCompacted::Params& params) {
  if (!fact.key) fact.repeat = !fact.session.active_since_compaction;
  // A client that has given its hand-off up no longer reads the answer.
  if (fact.repeat && params.handoff && fact.key != fact.session.compaction_key)
    return empty_replay(fact.session, true);
  if (fact.repeat) return hand_over(db_, fact);

  std::vector<ContextItem> kept = params.kept.value_or(std::vector<ContextItem>());
  // Here a bare word is always a skill, and only the host's record can show a payload to be kept.
  std::erase_if(kept, [](const ContextItem& item) {
    return !item.seen_as && item.kind.value_or(Kind::skill) != Kind::skill && !is_of_thread(item);
  });
  for (ContextItem& item : kept) item.kind = item.kind.value_or(Kind::skill);
  return hand_over(db_, fact, begin(fact, std::move(kept), {.handoff = params.handoff}));
}

std::vector<Omission> Epochs::begin(Fact& fact, std::vector<ContextItem> kept,
                                    const Beginning& how) {
  const Workspace workspace =
      workspaces_.of(fact.session, how.is_past ? Rescan::if_changed : Rescan::always);
  StateChange change(db_, fact);
  SessionState state = change.before();
  const NewContext next{fact.key, observe_present(std::move(kept), state, workspace), how.handoff,
                        how.is_past};
  return commit_compaction(
      fact, change, compact(std::move(state), next, workspace.plan_inputs(db_, fact.session)),
      {.inferred = how.inferred && !fact.session.compacting_since, .summary = how.handoff});
}

void Epochs::make_good(Fact& fact, std::vector<ContextItem> present) {
  const Workspace workspace = workspaces_.of(fact.session);
  const PlanInputs inputs = workspace.plan_inputs(db_, fact.session);
  StateChange change(db_, fact);
  SessionState state = change.before();
  const Observation seen = observe_present(std::move(present), state, workspace);
  change.commit(settle(reconcile(std::move(state), seen, inputs).state, fact.key, inputs).state);
}

Receipt Epochs::summary(Fact& fact, const ReportSummary::Params& params) {
  if (fact.repeat || !fact.keeps_summaries) return fact.receipt();
  if (!store::set_latest_summary(db_, fact.session, params.text))
    throw bad_field("session", "has had no compaction for a summary to belong to");
  return fact.receipt();
}

Receipt Epochs::confirm(Fact& fact, const ConfirmReplay::Params& params) {
  if (fact.repeat) return fact.receipt();
  FirstRequest request;
  const SessionState state = store::load_state(db_, fact.session, store::Texts::with);
  for (const std::string& text : params.injected)
    std::ranges::copy(injections_within(state, text), std::back_inserter(request.injections));
  add_brought_by_host(params.present, state, workspaces_.of(fact.session), request);
  check_first_request(fact, request, params.until);
  return fact.receipt();
}

void Epochs::note_restored(const Fact& fact, std::span<const ContextItem> items,
                           FirstRequest& request) const {
  add_brought_by_host(items, store::load_state(db_, fact.session), workspaces_.of(fact.session),
                      request);
}

std::vector<std::int64_t> Epochs::note_injected(Fact& fact, std::string_view text,
                                                std::vector<ContextItem> payloads) {
  StateChange change(db_, fact, store::Texts::with);
  const std::vector<TrackedInjection>& known = change.before().context.injections;
  std::vector<std::int64_t> found = injections_within(change.before(), text);
  std::erase_if(payloads, [&](const ContextItem& payload) {
    return std::ranges::any_of(known, [&](const TrackedInjection& each) {
      return is_payload(each.injection, payload) &&
             std::ranges::count(found, each.injection.id) > 0;
    });
  });
  if (!payloads.empty()) {
    const Workspace workspace = workspaces_.of(fact.session);
    const SessionState after = change.commit(
        adopt_payloads(change.before(), payloads, workspace.plan_inputs(db_, fact.session)));
    for (std::size_t i = 0; i < known.size(); ++i) {
      if (known[i].state == after.context.injections[i].state) continue;
      found.push_back(known[i].injection.id);
      store::cancel_announcement(db_, fact.session);
    }
  }
  for (const std::int64_t id : found) store::set_position(db_, id, fact.time);
  return found;
}

void Epochs::check_first_request(Fact& fact, const FirstRequest& request,
                                 std::optional<Timestamp> answered) {
  const Workspace workspace = workspaces_.of(fact.session);
  const PlanInputs inputs = workspace.plan_inputs(db_, fact.session);
  StateChange change(db_, fact);
  const SessionState& before = change.before();
  Observation seen = observe_first_request(before, request);
  seen.time = answered;
  Outcome outcome = reconcile(before, seen, inputs);
  for (const std::string& name : lost_skills(before, request)) add_once(outcome.missing, name);
  if (!outcome.missing.empty())
    outcome.state = settle(std::move(outcome.state), fact.key, inputs).state;
  change.commit(std::move(outcome.state));
  store::set_confirmed(db_, fact.session, outcome.missing);
  if (!outcome.missing.empty()) store::make_announcement_due(db_, fact.session);
}

Replay Epochs::sync(Fact& fact, const SyncSession::Params& params) {
  if (fact.repeat) return hand_over(db_, fact);
  const Session& session = fact.session;
  const std::optional<std::string>& key = params.compaction_key;
  const bool same_context = key == session.compaction_key;
  const Workspace workspace =
      workspaces_.of(session, same_context ? Rescan::if_changed : Rescan::always);
  const PlanInputs inputs = workspace.plan_inputs(db_, session);
  StateChange change(db_, fact);

  std::vector<Omission> omitted;
  SessionState state = change.before();
  if (params.keep_loaded != true)
    state = replace_skills(state, skills_named(params.loaded, state.work, workspace, omitted));
  const NewContext next{key, observe_present(params.present, state, workspace)};
  if (same_context) {
    state = reconcile(std::move(state), next.kept, inputs).state;
  } else if (key && store::claim_key(db_, session, ReportCompacted::method, *key)) {
    return hand_over(
        db_, fact,
        commit_compaction(fact, change, compact(std::move(state), next, inputs),
                          {.omitted = omitted, .inferred = !session.compacting_since}));
  } else {
    const auto epoch = key ? store::find_compaction(db_, session, *key) : std::nullopt;
    store::undo_compactions_after(db_, session, epoch.value_or(0));
    state = revert(std::move(state), next, inputs);
    state.session.compacted_at = 0;
  }
  Outcome outcome = settle(std::move(state), fact.key, inputs);
  change.commit(std::move(outcome.state));
  omitted.insert(omitted.end(), outcome.omitted.begin(), outcome.omitted.end());
  return hand_over(db_, fact, std::move(omitted));
}

Replay Epochs::preview(Session session) {
  const Workspace workspace = workspaces_.of(session, Rescan::always);
  PlanInputs inputs = workspace.plan_inputs(db_, session);
  inputs.in_parts = false;
  return as_preview(compact(store::load_state(db_, std::move(session)), {}, inputs));
}

std::vector<Omission> Epochs::commit_compaction(Fact& fact, StateChange& change, Outcome outcome,
                                                Compaction record) {
  record.time = fact.time;
  record.tokens_before = fact.session.usage.context_tokens;
  record.omitted.insert(record.omitted.end(), outcome.omitted.begin(), outcome.omitted.end());
  outcome.state.session.compacted_at = fact.time;
  store::save_checkpoint(db_, outcome.state.session, checkpoint_of(change.before()));
  change.commit(std::move(outcome.state));
  store::add_compaction(db_, fact.session, record);
  store::make_announcement_due(db_, fact.session);
  if (record.summary && fact.keeps_summaries)
    store::set_latest_summary(db_, fact.session, *record.summary);
  return std::move(record.omitted);
}

}  // namespace reprise
