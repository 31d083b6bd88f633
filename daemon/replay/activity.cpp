#include "daemon/replay/activity.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text/excerpts.hpp"
#include "base/text/folding.hpp"
#include "daemon/replay/pin_files.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/replay/state_change.hpp"
#include "daemon/replay/withdrawals.hpp"
#include "daemon/session/user_messages.hpp"
#include "daemon/skills/roots.hpp"
#include "daemon/store/threads.hpp"
#include "proto/redaction.hpp"

namespace reprise {

Folders folders_of(const Session& session) {
  return {session.directory, locate("~", SearchScope{.setup = session.setup}.variables())};
}

Receipt Activity::report(Fact& fact, const ReportActivity::Params& params) {
  if (fact.repeat) return fact.receipt();
  if (params.turn_began) accept_prompt(fact, *params.turn_began);
  if (params.words) {
    ReportedTurn turn;
    for (const UserWords& each : *params.words) turn.messages.push_back({each});
    add_turns(fact, {turn}, params.all_words == true ? Extent::all : Extent::some);
  }
  if (params.turn_ended)
    store::end_turn(db_, fact.session, std::min(*params.turn_ended, fact.time));
  TaskNews news{params};
  if (!news.changes_task()) return fact.receipt();
  Task task = store::load_task(db_, fact.session);
  update_task(fact, std::move(news), task);
  store::save_task(db_, fact.session, task);
  return fact.receipt();
}

void Activity::accept_prompt(Fact& fact, const std::string& turn) {
  const auto prompt = in_doubt_.find(fact.session.row);
  if (prompt == in_doubt_.end() || prompt->second.unless_blocked != turn) return;
  UserWords taken = prompt->second;  // Left in place, since the call may be tried again.
  taken.unless_blocked.reset();
  add_words(fact, taken);
}

void Activity::update_task(Fact& fact, TaskNews news, Task& task) {
  for (const Command& each : news.activity.commands.value_or(std::vector<Command>())) {
    if (fact.session.epoch > 0) store::note_skills_used(db_, fact.session, each.command);
  }
  if (!settings_.for_host(fact.session.host).replay.task_state) return;
  note_change(fact, task);
  apply_news(task, std::move(news), folders_of(fact.session), fact.session.project);
}

void Activity::begin_request(Fact& fact, Task& task) {
  Task later = task;
  later.begin_request();
  if (later == task) return;
  note_change(fact, task);
  task = std::move(later);
}

void Activity::note_change(Fact& fact, const Task& task) {
  if (!std::exchange(fact.session.turn_has_activity, true))
    store::save_earlier_task(db_, fact.session, fact.time, task);
}

void Activity::add_words(Fact& fact, const UserWords& words) {
  add_turns(fact, {{.messages = {{words}}}});
}

void Activity::add_turns(Fact& fact, const std::vector<ReportedTurn>& turns, Extent extent) {
  if (fact.session.parent) return;  // A subagent's prompts are a model's.
  const Settings& settings = settings_.for_host(fact.session.host);
  std::optional<StateChange> change;  // A prompt that is only held back loads nothing.
  SessionState state;
  for (const ReportedTurn& turn : turns) {
    std::vector<Message> messages = hold_back_doubtful(fact, turn.messages);
    if (messages.empty() && !turn.ending && extent == Extent::some) continue;
    if (!change) state = change.emplace(db_, fact).before();
    std::vector<Pin> wider_pins;
    if (std::ranges::any_of(messages,
                            [](const Message& it) { return pin_request_in(it.text).has_value(); }))
      wider_pins = pins_in_force(db_, jobs_, fact.session, {}, settings.pins.total_tokens);
    if (extent == Extent::all) state.work = keep_only(std::move(state.work), messages);
    state = add_user_messages(std::move(state), std::move(messages), settings, wider_pins);
    if (turn.ending) state.work.words.end_latest_turn(*turn.ending, turn.led_to_work);
  }
  if (change) change->commit(std::move(state));
}

std::vector<Message> Activity::hold_back_doubtful(const Fact& fact,
                                                  const std::vector<ReportedMessage>& reported) {
  constexpr std::size_t most_in_doubt = 64;
  std::vector<Message> others;
  for (const ReportedMessage& each : reported) {
    if (!each.words.unless_blocked) {
      others.push_back(message_from(each, fact.time));
      continue;
    }
    if (in_doubt_.size() == most_in_doubt) in_doubt_.erase(in_doubt_.begin());
    (in_doubt_[fact.session.row] = redact_for_storage(each.words)).at =
        each.words.at.value_or(fact.time);
  }
  return others;
}

void Activity::keep_words(Fact& fact, const std::vector<std::string>& ids) {
  std::vector<Message> remaining;
  remaining.reserve(ids.size());
  for (const std::string& id : ids) remaining.push_back({.id = id});
  StateChange change(db_, fact);
  SessionState state = change.before();
  state.work = keep_only(std::move(state.work), remaining);
  change.commit(std::move(state));
}

GetWords::Result Activity::words(const GetWords::Params& params) {
  Work work;
  store::load_thread(db_, require_session(db_, params.session), work);
  GetWords::Result result{.undone = std::move(work.words.undone)};
  for (Message& each : work.words.messages) {
    if (each.form == MessageForm::plan && each.fidelity == Fidelity::as_recorded) continue;
    if (each.form == MessageForm::earlier_answer) continue;
    if (each.fidelity == Fidelity::unscreened) each.text.clear();
    result.words.push_back({.text = std::move(each.text),
                            .id = std::move(each.id),
                            .at = each.at,
                            .fingerprint = std::move(each.fingerprint),
                            .joins_turn = each.joins_turn,
                            .fidelity = each.fidelity});
  }
  return result;
}

WithdrawText::Result Activity::withdraw(const WithdrawText::Params& params) {
  if (params.dry_run == true) return foresee_withdrawal(db_, params);
  std::erase_if(in_doubt_,
                [&](const auto& held) { return holds(held.second.text, params.matching); });
  return withdraw_everywhere(db_, params);
}

}  // namespace reprise
