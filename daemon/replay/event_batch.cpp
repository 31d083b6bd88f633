#include "daemon/replay/event_batch.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "base/text/lines.hpp"
#include "daemon/store/claims.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/facts.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/state.hpp"
#include "daemon/store/threads.hpp"
#include "daemon/store/tracking.hpp"
#include "daemon/store/usage.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

/// Null if a rewind may lead back into an earlier context.
const Event* last_compaction_in(const Events& events) {
  for (const Event& each : std::views::reverse(events)) {
    if (each.as<event::Rewound>() != nullptr) break;
    if (each.as<event::CompactionEnded>() != nullptr && !each.from_hook) return &each;
  }
  return nullptr;
}

}  // namespace

EventBatch::EventBatch(const EventStream::Handlers& handlers, Fact& fact,
                       const ReportEvents::Params& params)
    : handlers_(handlers),
      db_(handlers.db),
      fact_(fact),
      session_(fact.session),
      params_(params),
      now_(fact.time),
      state_(store::load_tracker(db_, session_)),
      tracker_(state_, profile_of(session_.host), folders_of(session_)),
      last_compaction_(last_compaction_in(params.events)) {}

std::vector<Omission> EventBatch::apply() && {
  if (params_.events.empty() && !state_.is_replay_outdated) return {};
  for (const Event& each : params_.events) {
    event_ = &each;
    row_before_ = state_.last_row;
    position_ = tracker_.position_of(each, now_);
    if (!is_repeat(each)) std::visit([this](const auto& what) { on(what); }, each.what);
  }
  store_gathered();
  fact_.time = now_;
  fact_.key.reset();
  fact_.repeat = false;
  if (has_usage_) handlers_.attempts.warn_if_nearly_full(session_);
  if (params_.more != true && std::exchange(state_.is_replay_outdated, false) &&
      session_.epoch > 0 && store::opening_is_owed(db_, session_)) {
    handlers_.turns.plan_again(fact_, session_.usage.context_tokens.has_value());
  }
  const ReplaySettings& settings = handlers_.settings.for_host(session_.host).replay;
  tracker_.finish();
  if (!keeps_words()) state_.closing_words.clear();
  if (!settings.task_state) {
    for (OpenCall& call : state_.calls)
      call = {.id = call.id, .skill_files = call.skill_files, .echoes_edit = call.echoes_edit};
  }
  store::save_tracker(db_, session_, state_);
  return std::move(omitted_);
}

/// A hook's result adds nothing to an earlier one of the same call. A row's always counts.
bool EventBatch::is_repeat(const Event& event) {
  if (event.as<event::ToolResult>() == nullptr || !event.id) return false;
  return !store::add_mark(db_, session_, "result " + *event.id, position_) && event.from_hook;
}

void EventBatch::gather(Observations seen) {
  const ReportActivity::Params& activity = seen.news.activity;
  if (seen.text) texts_.push_back(std::move(*seen.text));
  if (seen.answer) unstored_.add(std::move(*seen.answer));
  if (seen.ending) {
    ReportedTurn& turn = open_turn();
    turn.ending = seen.ending;
    turn.led_to_work = seen.ending_follows_work;
  }
  if (seen.message) gather(std::move(*seen.message));
  if (activity.turn_ended) {
    store::end_turn(db_, session_, position_);
    state_.is_replay_outdated = true;
  }
  if (activity.turn_began) {
    store_gathered();
    handlers_.activity.accept_prompt(as_fact({}), *activity.turn_began);
  }
  if (!seen.news.changes_task()) return;
  handlers_.activity.update_task(as_fact({}), std::move(seen.news), task());
  state_.is_replay_outdated = true;
}

void EventBatch::gather(ReportedMessage message) {
  const UserWords& words = message.words;
  if (is_blank(words.text) && !words.fidelity) return;
  if (!words.unless_blocked && message.form == MessageForm::prompt)
    store::reopen_turn(db_, session_, position_);
  if (words.joins_turn != true) {
    if (!store::has_earlier_task_after(db_, session_, position_))
      session_.turn_has_activity = false;
    if (!session_.parent) handlers_.activity.begin_request(as_fact({}), task());
  }
  open_turn().messages.push_back(std::move(message));
  state_.is_replay_outdated = true;
}

ReportedTurn& EventBatch::open_turn() {
  return turns_.empty() || turns_.back().ending ? turns_.emplace_back() : turns_.back();
}

Task& EventBatch::task() {
  return task_ ? *task_ : task_.emplace(store::load_task(db_, session_));
}

void EventBatch::store_words() {
  fact_.time = std::max({now_, state_.last_row, state_.last_hook});
  handlers_.activity.add_turns(fact_, std::exchange(turns_, {}));
}

bool EventBatch::keeps_words() const {
  return !session_.parent && handlers_.settings.for_host(session_.host).replay.user_words;
}

void EventBatch::store_answers() {
  const std::vector<Answer> answers = std::exchange(unstored_.answers, {});
  if (answers.empty() || !keeps_words()) return;
  Standing standing = store::load_standing(db_, session_);
  for (const Answer& each : answers)
    standing.add({each.turn, each.at, answer_for_storage(each.text)});
  // As a summary may, an answer may quote what is not to be stored.
  if (!fact_.keeps_summaries) standing.answers.clear();
  store::save_standing(db_, session_, standing);
}

void EventBatch::store_gathered() {
  store_answers();
  if (const std::optional<Task> task = std::exchange(task_, {}))
    store::save_task(db_, session_, *task);
  store_words();
  if (!texts_.empty()) handlers_.loads.observe(fact_, std::exchange(texts_, {}), std::nullopt);
  if (!restored_.empty() && state_.first_request)
    handlers_.epochs.note_restored(fact_, restored_, *state_.first_request);
  restored_.clear();
}

Fact& EventBatch::as_fact(std::string_view method) {
  fact_.time = position_;
  fact_.key = event_->id;
  fact_.repeat =
      !method.empty() && fact_.key && !store::claim_key(db_, session_, method, *fact_.key);
  return fact_;
}

bool EventBatch::awaits_compaction_row() const {
  return session_.compacted_at > 0 && !session_.compaction_key && !session_.usage.context_tokens;
}

void EventBatch::on(const event::Mark& /*mark*/) {
  if (event_->id) store::add_mark(db_, session_, *event_->id, position_);
}

void EventBatch::on(const event::SessionDescribed& described) {
  SessionRef news{.context_window = described.context_window, .recall_tool = described.recall_tool};
  if (described.model) news.model = json::value(*described.model);
  if (!session_.attended) news.attended = described.attended;
  session_.update_from(news);
}

void EventBatch::on(const event::GoalChanged& goal) {
  Standing standing = store::load_standing(db_, session_);
  standing.goal.reset();
  if (keeps_words() && !is_blank(goal.text)) standing.goal = answer_for_storage(goal.text);
  store::save_standing(db_, session_, standing);
}

void EventBatch::on(const event::PromptSubmitted& prompt) {
  store_gathered();
  if (as_fact(ReportMessage::method).repeat) return;
  omitted_ = handlers_.turns.begin(fact_, prompt.text);
  if (params_.recorded != true) handlers_.turns.begin_request(fact_);
}

void EventBatch::on(const event::Instructions& loaded) {
  if (loaded.restored == true && is_past()) return;
  if (loaded.only_named == true && !handlers_.loads.host_lists(session_, loaded.name.value_or("")))
    return;
  Observations seen = tracker_.track(*event_, position_);
  if (state_.first_request && seen.text &&
      (loaded.restored == true || loaded.channel == Channel::instructions))
    restored_.push_back(*seen.text);
  gather(std::move(seen));
}

void EventBatch::on(const event::Injected& injected) {
  const std::vector<ContextItem> payloads = payloads_in(injected.text);
  if (payloads.empty()) return;
  store_gathered();
  handlers_.loads.note_given(as_fact({}), payloads);
  if (position_ < session_.compacted_at || is_past()) return;
  const std::vector<std::int64_t> found =
      handlers_.epochs.note_injected(as_fact({}), injected.text, payloads);
  if (state_.first_request)
    std::ranges::copy(found, std::back_inserter(state_.first_request->injections));
}

void EventBatch::on(const event::Usage& usage) {
  Request request = usage.request;
  if (request.input_tokens + request.output_tokens == 0) return;
  request.key = event_->id;
  request.at = event_->at;
  if (awaits_compaction_row() && position_ < session_.compacted_at)
    request.before_compaction = true;
  const bool is_new = store::record_usage(db_, session_, request, now_);
  has_usage_ = true;
  if (!is_new || request.auxiliary == true || request.before_compaction == true) return;
  session_.active_since_compaction = true;
  if (!state_.first_request) return;
  store_gathered();
  const FirstRequest first = std::exchange(state_.first_request, {}).value_or(FirstRequest());
  handlers_.epochs.check_first_request(as_fact({}), first, event_->at);
  state_.is_replay_outdated = true;
}

void EventBatch::on(const event::CompactionBegan& /*began*/) {
  handlers_.attempts.compacting(as_fact(ReportCompacting::method), {});
}

void EventBatch::on(const event::CompactionEnded& ended) {
  store_gathered();
  if (as_fact(ReportCompacted::method).repeat) return;
  const bool is_row = !event_->from_hook;
  std::vector<ContextItem> kept = tracker_.held_by(ended.kept);
  if (is_row && fact_.key && awaits_compaction_row()) {
    session_.compaction_key = fact_.key;
    session_.compacted_at = position_;
    store::identify_compaction(db_, session_);
  } else {
    // After an outage, the spool's compactions come before their rows, and one stands for all.
    const bool is_in_record = params_.recorded == true && !fact_.deliver &&
                              awaits_compaction_row() && store::opening_is_owed(db_, session_);
    if (!is_row && !fact_.key && (!session_.active_since_compaction || is_in_record)) return;
    handlers_.epochs.begin(fact_, kept, {.is_past = is_past(), .inferred = is_row});
    state_.is_replay_outdated = false;
    fact_.notifies_as = ReportCompacted::method;
  }
  state_.first_request.reset();
  if (!is_row || is_past() || !profile_of(session_.host).confirms) return;
  state_.first_request.emplace();
  restored_ = std::move(kept);
}

void EventBatch::on(const event::CompactionFailed& failed) {
  store_gathered();
  handlers_.attempts.failed(as_fact(ReportCompactionFailed::method),
                            {.reason = failed.reason, .compaction_key = event_->id});
}

void EventBatch::on(const event::Summarized& summary) {
  if (as_fact(ReportSummary::method).repeat || is_blank(summary.text)) return;
  if (event_->from_hook || !store::has_latest_summary(db_, session_))
    store::set_latest_summary(db_, session_, summary.text);
  state_.is_replay_outdated = true;
}

void EventBatch::on(const event::ContextTrimmed& trimmed) {
  store_gathered();
  if (trimmed.with_injected == true) {
    handlers_.epochs.make_good(as_fact({}), tracker_.held_by(trimmed.kept));
  } else {
    handlers_.loads.observe(as_fact({}), {}, tracker_.held_by(trimmed.kept));
  }
}

void EventBatch::on(const event::MessagesEdited& edited) {
  store_gathered();
  handlers_.activity.keep_words(as_fact({}), edited.remaining);
}

void EventBatch::on(const event::Rewound& rewound) {
  const std::optional<Timestamp> point =
      rewound.to ? store::find_mark(db_, session_, *rewound.to) : 0;
  const Timestamp last = event_->from_hook ? position_ : row_before_;
  if (!point || *point >= last ||
      (rewound.if_before && point >= store::find_mark(db_, session_, *rewound.if_before)))
    return;
  store_gathered();
  if (as_fact(ReportRewound::method).repeat) return;
  handlers_.branches.rewound(fact_, {.after = *point, .until = last});
  store::remove_marks_after(db_, session_, *point);
  state_.last_row = std::max(state_.last_row, last);
  tracker_.forget_turn();
  state_.first_request.reset();
}

void EventBatch::on(const event::Forked& forked) {
  const std::optional<Session> source = store::find_session(db_, {session_.host, forked.source});
  if (!source || source->row == session_.row) return;
  store_gathered();
  as_fact({}).repeat = !store::claim_key(db_, session_, ReportForked::method, forked.source);
  if (fact_.repeat) return;
  const auto until = forked.until ? store::find_mark(db_, *source, *forked.until) : std::nullopt;
  handlers_.branches.forked(fact_, {.source = forked.source, .until = until});
  store::copy_marks(db_, *source, session_, until.value_or(std::numeric_limits<Timestamp>::max()));
}

void EventBatch::on(const event::Resumed& /*resumed*/) {
  // A turn that was running has ended with the host. From the spool, this comes before its rows.
  if (!event_->from_hook || fact_.deliver) gather(tracker_.track({event::TurnEnded()}, position_));
  store_gathered();
  handlers_.turns.resumed(as_fact(ReportResumed::method), {});
}

void EventBatch::on(const event::CallClaimed& claimed) {
  if (claimed.release == true) {
    store::release_claims(db_, session_, claimed.claim);
  } else if (!as_fact(ClaimCall::method).repeat) {
    store::add_claim(db_, session_, {.claim = claimed.claim, .key = event_->id}, now_);
  }
}

void EventBatch::on(const event::RowSkipped& skipped) {
  store::count_skipped_row(db_, session_, skipped, now_);
}

}  // namespace reprise
