#include "daemon/session/transitions.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "base/text/lists.hpp"
#include "daemon/session/host_restores.hpp"
#include "daemon/session/parts.hpp"
#include "daemon/session/payload.hpp"
#include "proto/codec.hpp"

namespace reprise {
namespace {

std::set<Kind> thread_kinds() {
  return {Kind::plan, Kind::words, Kind::task, Kind::notice};
}

enum class PlanFor : std::uint8_t { new_context, same_context };

void append(std::vector<Omission>& to, std::vector<Omission> more) {
  std::ranges::move(more, std::back_inserter(to));
}

void owe(SessionState& state, Injection injection, const std::optional<std::string>& anchor,
         PlanFor purpose) {
  injection.anchor = anchor;
  state.context.injections.push_back({.injection = std::move(injection),
                                      .epoch = state.session.epoch,
                                      .opening = purpose == PlanFor::new_context});
}

std::int64_t next_part_number(const Context& context) {
  std::int64_t last = 0;
  for (const TrackedInjection& each : context.injections) {
    if (each.state != InjectionState::dropped)
      last = std::max(last, each.injection.part.value_or(0));
  }
  return last + 1;
}

void plan_and_owe(Outcome& outcome, const std::optional<std::string>& anchor, PlanFor purpose,
                  const PlanInputs& inputs) {
  SessionState& state = outcome.state;
  Plan plan = plan_replay(state, inputs);
  if (const std::optional<Cap>& cap = inputs.profile.cap; cap && inputs.in_parts) {
    plan.injections =
        split_into_parts(plan.injections, cap->characters, next_part_number(state.context));
  }
  for (Injection& injection : plan.injections) owe(state, std::move(injection), anchor, purpose);
  state.session.setup_complete = true;
  append(outcome.omitted, std::move(plan.omitted));
}

// In `Context::held`, these begin the entries for payloads that the host has kept.
constexpr std::string_view held_kind = "payload ";
constexpr std::string_view held_pin = "pin ";

std::vector<std::string> held_in(const Observation& kept) {
  std::vector<std::string> held = kept.held;
  for (const Kind kind : kept.kinds) held.push_back(std::string(held_kind).append(name_of(kind)));
  for (const std::string& name : kept.pins) held.push_back(std::string(held_pin).append(name));
  return held;
}

void assume_held_payloads(SessionState& state, const PlanInputs& inputs) {
  for (const std::string_view entry : state.context.held) {
    if (entry.starts_with(held_pin)) assume_pinned(entry.substr(held_pin.size()), state, inputs);
    if (entry.starts_with(held_kind))
      assume_issued(decode<Kind>(json::value(entry.substr(held_kind.size()))), state, inputs);
  }
}

Outcome begin_epoch(SessionState state, const NewContext& next, const PlanInputs& inputs) {
  state.session.begin_epoch(next.key);
  state.context = {.held = held_in(next.kept), .due = thread_kinds()};
  return reconcile(std::move(state), next.kept, inputs);
}

/// No copy of this skill that has been planned so far is owed, even if it is taken back.
void supersede(Context& context, const SkillCopy& skill) {
  for (TrackedInjection& each : context.injections) {
    if (each.injection.kind != Kind::skill || !is_of(each.injection, skill)) continue;
    each.superseded = true;
    if (each.state == InjectionState::owed) each.state = InjectionState::dropped;
  }
}

/// What was said since the compaction is in the context.
void hold_later_messages(SessionState& state) {
  for (const Message& message : state.work.words.messages) {
    if (message.at > state.session.compacted_at) state.context.held.push_back(message.fingerprint);
  }
}

/// What the model wrote in a turn that was cut off may be only a remark on its next step, so the
/// answer before that comes too.
void add_last_answers(Words& words, std::vector<Answer> answers) {
  const auto is_of_answered_turn = [&](const Answer& answer) {
    const auto prompt = std::ranges::find(words.messages, answer.turn, &Message::at);
    return prompt == words.messages.end() || prompt->ending <= TurnEnding::answered;
  };
  if (!answers.empty() && is_of_answered_turn(answers.back())) keep_last(answers, 1);
  for (Answer& each : answers) {
    const auto reply = std::ranges::upper_bound(words.messages, each.at, {}, &Message::at);
    if (reply != words.messages.end() && reply->form == MessageForm::prompt) reply->about.reset();
    words.add({.id = fmt::format("answer {}", each.at),
               .at = each.at,
               .text = std::move(each.text),
               .form = MessageForm::earlier_answer});
  }
}

}  // namespace

Outcome settle(SessionState state, const std::optional<std::string>& anchor,
               const PlanInputs& inputs) {
  Outcome outcome{.state = std::move(state)};
  plan_and_owe(outcome, anchor, PlanFor::same_context, inputs);
  return outcome;
}

Outcome compact(SessionState state, const NewContext& next, const PlanInputs& inputs) {
  const Usage replaced = state.session.usage;
  for (LoadedSkill& skill : state.work.skills) ++skill.idle_epochs;
  Outcome outcome = begin_epoch(std::move(state), next, inputs);
  if (next.handoff) {
    Injection summary = handoff(*next.handoff, replaced);
    outcome.state.context.spent += summary.tokens;
    owe(outcome.state, std::move(summary), next.key, PlanFor::new_context);
  }
  append(outcome.omitted, foresee_host_restores(outcome.state, inputs.profile));
  if (!next.is_past) plan_and_owe(outcome, next.key, PlanFor::new_context, inputs);
  return outcome;
}

SessionState revert(SessionState state, const NewContext& next, const PlanInputs& inputs) {
  return begin_epoch(std::move(state), next, inputs).state;
}

std::optional<Outcome> replan(SessionState state, const PlanInputs& inputs) {
  if (std::ranges::count(state.context.injections, InjectionState::issued,
                         &TrackedInjection::state) > 0)
    return std::nullopt;
  const Context planned =
      std::exchange(state.context, {.held = state.context.held, .due = thread_kinds()});
  Context& context = state.context;
  context.injections = planned.injections;
  assume_held_payloads(state, inputs);
  hold_later_messages(state);
  std::set<std::string> withdrawn;
  for (TrackedInjection& each : context.injections) {
    if (each.state != InjectionState::owed) continue;
    if (each.injection.kind == Kind::handoff) {
      context.spent += each.injection.tokens;
    } else {
      if (const LoadedSkill* skill = state.work.find_for(each.injection))
        withdrawn.insert(skill->copy.path);
      each.state = InjectionState::dropped;
    }
  }
  // What the host kept, or has loaded since, is still there.
  for (const LoadedSkill& skill : state.work.skills) {
    SkillInContext held = planned.skill(skill.copy.path);
    if (held.state != SkillState::loaded || withdrawn.contains(skill.copy.path))
      held.state = SkillState::due;
    context.skills[skill.copy.path] = held;
  }
  const std::optional<std::string> key = state.session.compaction_key;
  Outcome outcome{.state = std::move(state)};
  plan_and_owe(outcome, key, PlanFor::new_context, inputs);
  outcome.state.context.held = planned.held;
  return outcome;
}

SessionState refresh_thread(SessionState state, const PlanInputs& inputs) {
  Context& context = state.context;
  for (const Kind kind : {Kind::words, Kind::task}) {
    const auto is_out = [kind](const TrackedInjection& it) {
      return it.injection.kind == kind && it.state == InjectionState::issued;
    };
    if (std::ranges::any_of(context.injections, is_out)) continue;
    for (TrackedInjection& each : context.injections) {
      if (each.injection.kind != kind || each.state != InjectionState::owed) continue;
      each.state = InjectionState::dropped;
      context.spent -= each.injection.tokens;
      context.due.insert(kind);
    }
  }
  if (context.due.empty()) return state;
  const std::vector<std::string> held = context.held;
  hold_later_messages(state);
  Outcome outcome{.state = std::move(state)};
  plan_and_owe(outcome, outcome.state.session.compaction_key, PlanFor::new_context, inputs);
  outcome.state.context.held = held;
  return std::move(outcome.state);
}

SessionState resume(SessionState state, Timestamp now) {
  state.session.resumed = now;
  state.session.compacting_since.reset();
  state.work.host_restarted();
  state.work.words.turn_ended = now;
  return state;
}

SessionState load(SessionState state, LoadedSkill skill) {
  state.session.active_since_compaction = true;
  // The model has it now, so a copy that is still on its way would be a second one.
  supersede(state.context, skill.copy);
  state.context.skills[skill.copy.path] = {SkillState::loaded};
  state.work.add_skill(std::move(skill));
  return state;
}

SessionState observe(SessionState state, ObservedSkill found) {
  LoadedSkill& skill = found.skill;
  const std::string path = skill.copy.path;
  if (skill.host_copy == HostCopy::in_memory && skill.last_given < state.session.resumed)
    skill.host_copy = HostCopy::none;
  // The entries that stood for this skill until now: its bare name, or a copy at another path.
  std::erase_if(state.work.skills, [&](const LoadedSkill& each) {
    return each.copy.path != path && each.copy.name == skill.copy.name &&
           (each.copy.form() == Form::uncaptured || each.copy.body == skill.copy.body);
  });

  const bool is_late = skill.last_given < state.session.compacted_at;
  if (found.is_whole && !is_late) {
    state = load(std::move(state), std::move(skill));
  } else {
    if (state.work.find_by_path(path) == nullptr) state.context.skills[path] = {SkillState::due};
    state.work.add_skill(std::move(skill));
  }
  // The start of a long transcript is read after its end.
  std::ranges::stable_sort(state.work.skills, {}, &LoadedSkill::last_given);
  return state;
}

SessionState unload(SessionState state, const std::vector<std::string>& paths) {
  for (LoadedSkill& skill : state.work.skills) {
    if (std::ranges::find(paths, skill.copy.path) == paths.end()) continue;
    skill.unloaded = true;
    state.context.skills.erase(skill.copy.path);
    supersede(state.context, skill.copy);
  }
  return state;
}

SessionState replace_skills(SessionState state, std::vector<LoadedSkill> skills) {
  const Work before{.skills = std::exchange(state.work.skills, {})};
  std::ranges::copy_if(before.skills, std::back_inserter(state.work.skills),
                       &LoadedSkill::carried_over);
  for (LoadedSkill& skill : skills) {
    if (const LoadedSkill* known = before.find_by_path(skill.copy.path)) {
      skill.host_copy = std::max(skill.host_copy, known->host_copy);
      skill.unloaded = known->unloaded;
      skill.first_given = known->first_given;
      skill.last_given = known->last_given;
      skill.idle_epochs = known->idle_epochs;
      skill.carried_over = known->carried_over;
    }
    state.work.add_skill(std::move(skill));
  }
  std::erase_if(state.context.skills,
                [&](const auto& held) { return state.work.find_by_path(held.first) == nullptr; });
  for (TrackedInjection& each : state.context.injections) {
    if (each.injection.kind == Kind::skill && state.work.find_for(each.injection) == nullptr)
      each.state = InjectionState::dropped;
  }
  return state;
}

Outcome take_over(SessionState state, SessionState source, std::optional<std::string> summary,
                  const PlanInputs& inputs) {
  Work& work = source.work;
  if (!summary && work.origin) summary = work.origin->summary;
  Standing standing = std::exchange(work.words.standing, {});
  if (!standing.goal && work.origin) standing.goal = work.origin->goal;
  work.origin = {source.session.host, source.session.id, std::move(summary), standing.goal};
  work.host_restarted();
  work.replaced.clear();
  for (LoadedSkill& skill : work.skills) {
    // With no times, no rewind in the new session can reach it.
    skill = {.copy = std::move(skill.copy),
             .unloaded = skill.unloaded,
             .idle_epochs = skill.idle_epochs,
             .carried_over = true};
  }
  for (Pin& pin : work.pins) pin.row = 0;
  std::vector<Message>& messages = work.words.messages;
  work.words.end_running_turn(TurnEnding::unfinished);
  std::erase_if(messages,
                [](const Message& each) { return each.fidelity == Fidelity::unscreened; });
  add_last_answers(work.words, std::move(standing.answers));
  for (Message& message : messages) {
    message.id.insert(0, source.session.id + ' ');
    message.carried_over = true;
  }

  std::ranges::move(state.work.pins, std::back_inserter(work.pins));
  for (Message& own : state.work.words.messages) {
    state.context.held.push_back(own.fingerprint);
    work.words.add(std::move(own));
  }
  for (LoadedSkill& own : state.work.skills) work.add_skill(std::move(own));
  state.work = std::move(work);
  state.context.due = thread_kinds();
  Outcome outcome{.state = std::move(state)};
  plan_and_owe(outcome, std::nullopt, PlanFor::new_context, inputs);
  return outcome;
}

SessionState inherit(SessionState state, SessionState source) {
  Work& work = source.work;
  work.host_restarted();
  for (LoadedSkill& skill : state.work.skills) work.add_skill(std::move(skill));
  for (Pin& pin : work.pins) pin.row = 0;
  for (Pin& own : state.work.pins) {
    std::erase_if(work.pins, [&](const Pin& pin) { return pin.info.name == own.info.name; });
    work.pins.push_back(std::move(own));
  }
  if (!state.work.task.empty()) work.task = std::move(state.work.task);
  for (Message& own : state.work.words.messages) {
    if (work.words.is_news(own)) work.words.add(std::move(own));
  }
  if (state.work.words.standing != Standing()) work.words.standing = state.work.words.standing;
  work.words.turn_ended = std::max(work.words.turn_ended, state.work.words.turn_ended);
  state.work = std::move(work);
  state.session.has_begun = true;

  Context& context = source.context;
  state.context.skills.merge(context.skills);
  if (state.session.setup_complete) return state;
  context.skills = std::move(state.context.skills);
  for (TrackedInjection& each : context.injections) {
    each.injection.id = 0;
    each.epoch = state.session.epoch;
    each.opening = false;
  }
  state.context = std::move(context);
  state.session.setup_complete = source.session.setup_complete;
  return state;
}

}  // namespace reprise
