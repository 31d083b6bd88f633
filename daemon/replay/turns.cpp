#include "daemon/replay/turns.hpp"

#include <utility>

#include "daemon/replay/outbox.hpp"
#include "daemon/replay/state_change.hpp"
#include "daemon/session/transitions.hpp"
#include "daemon/store/claims.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/state.hpp"

namespace reprise {

Replay Turns::message(Fact& fact, const ReportMessage::Params& params) {
  if (fact.repeat) return hand_over(db_, fact);
  std::vector<Omission> omitted = begin(fact, params.text);
  if (params.words) activity_.add_words(fact, *params.words);
  if (!params.words || params.words->joins_turn != true) begin_request(fact);
  return hand_over(db_, fact, std::move(omitted));
}

std::vector<Omission> Turns::begin(Fact& fact, const std::optional<std::string>& prompt) {
  const bool is_later = fact.session.setup_complete;
  fact.session.active_since_compaction = true;
  fact.session.turn_has_activity = false;
  store::release_claims(db_, fact.session, std::nullopt);
  fact.session.branch = places_.branch_at(fact.session);
  const Workspace workspace = workspaces_.of(fact.session);
  PlanInputs inputs = workspace.plan_inputs(db_, fact.session);
  if (store::planned_for_other_conditions(db_, fact.session)) plan_again(fact, false);
  continuations_.take_if_waiting(fact, inputs);
  fact.session.has_begun = true;

  if (is_later && prompt && workspace.prepare_suggestions()) inputs.prompt = *prompt;
  StateChange change(db_, fact);
  Outcome outcome = settle(change.before(), fact.key, inputs);
  change.commit(std::move(outcome.state));
  return std::move(outcome.omitted);
}

void Turns::begin_request(Fact& fact) {
  const Task before = store::load_task(db_, fact.session);
  Task task = before;
  activity_.begin_request(fact, task);
  if (task != before) store::save_task(db_, fact.session, task);
}

Receipt Turns::resumed(Fact& fact, const EventParams& /*params*/) {
  if (fact.repeat) return fact.receipt();
  StateChange change(db_, fact);
  change.commit(resume(change.before(), fact.time));
  return fact.receipt();
}

Replay Turns::pending(Fact& fact, const SessionParams& /*params*/) {
  return hand_over(db_, fact);
}

Replay Turns::context(Fact& fact, const SessionParams& /*params*/) {
  Replay replay = hand_over(db_, fact);
  replay.injections = store::injections_in(db_, fact.session, InjectionState::issued);
  replay.omitted = store::current_omissions(db_, fact.session);
  return replay;
}

void Turns::plan_again(Fact& fact, bool has_had_request) {
  const Workspace workspace = workspaces_.of(fact.session);
  PlanInputs inputs = workspace.plan_inputs(db_, fact.session);
  const std::string summary = store::has_latest_summary(db_, fact.session)
                                  ? store::latest_summary(db_, fact.session).value_or("")
                                  : "";
  inputs.summary = summary;
  StateChange change(db_, fact);
  std::optional<Outcome> outcome = replan(change.before(), inputs);
  // Before that request, hooks may still be taking the parts by their numbers.
  if (!outcome && has_had_request) change.commit(refresh_thread(change.before(), inputs));
  if (!outcome) return;
  change.commit(std::move(outcome->state));

  std::vector<Omission> omitted = store::current_omissions(db_, fact.session);
  std::erase_if(omitted, [](const Omission& each) {
    return each.reason != Reason::host_keeps || each.kind != Kind::skill;
  });
  omitted.insert(omitted.end(), outcome->omitted.begin(), outcome->omitted.end());
  store::replace_omissions(db_, fact.session, omitted);
}

}  // namespace reprise
