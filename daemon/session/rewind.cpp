#include "daemon/session/rewind.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text/lists.hpp"

namespace reprise {
namespace {

/// Adds to `list` what `now` has and `after` had not.
template <class T>
void add_later(std::vector<T>& list, const std::vector<T>& after, const std::vector<T>& now) {
  for (const T& each : now) {
    if (std::ranges::find(after, each) != after.end()) continue;
    std::erase(list, each);
    list.push_back(each);
  }
}

/// Puts in place of each that `list` has as running what `now` says of it.
template <class T, class Id>
void follow_runs(std::vector<T>& list, const std::vector<T>& now, Id id) {
  for (const T& each : now) {
    const auto is_outdated = [&](const T& old) {
      return old.state == RunState::running && old.*id == each.*id && old != each;
    };
    if (std::erase_if(list, is_outdated) > 0) add_once(list, each);
  }
}

void undo_pin_request(const Message& message, std::vector<Pin>& pins) {
  std::erase_if(pins, [&](const Pin& pin) { return pin.info.name == message.pin; });
  if (!message.unpinned) return;
  const auto& [name, author, text, file, real_path, before] = *message.unpinned;
  if (std::ranges::count(pins, name, [](const Pin& pin) { return pin.info.name; }) == 0)
    pins.push_back({.info = {name, PinScope::session, author, text, file, 0, std::nullopt, before},
                    .real_path = real_path});
}

}  // namespace

SessionState rewind_skills(SessionState state, UndoneTurns undone) {
  Work& work = state.work;
  const auto is_undone = [&](const LoadedSkill& skill) { return undone.has(skill.first_given); };
  std::erase_if(work.replaced, is_undone);
  for (LoadedSkill& skill : work.skills) {
    if (undone.has(skill.last_given)) skill.last_given = skill.first_given;
    if (!is_undone(skill)) continue;
    for (const LoadedSkill& earlier : std::views::reverse(work.replaced)) {
      if (earlier.copy.path != skill.copy.path) continue;
      skill = earlier;
      break;
    }
    if (is_undone(skill)) state.context.skills.erase(skill.copy.path);
  }
  std::erase_if(work.skills, is_undone);
  return state;
}

Work rewind_words(Work work, UndoneTurns undone) {
  constexpr std::size_t most_remembered = 200;
  const auto is_undone = [&](const Message& message) {
    return !message.carried_over && undone.has(message.at);
  };
  for (const Message& message : std::views::reverse(work.words.messages)) {
    if (is_undone(message)) undo_pin_request(message, work.pins);
  }
  std::erase_if(work.words.messages, is_undone);
  std::erase_if(work.words.standing.answers, [&](const Answer& it) { return undone.has(it.at); });
  work.words.undone.push_back(undone);
  keep_last(work.words.undone, most_remembered);
  return work;
}

SessionState rewind_injections(SessionState state, UndoneTurns undone) {
  for (TrackedInjection& each : state.context.injections) {
    const Injection& injection = each.injection;
    const bool is_orphan =
        injection.kind == Kind::skill && state.work.find_for(injection) == nullptr;
    const bool was_undone =
        each.state != InjectionState::owed && undone.has(each.changed.value_or(0));
    if (!is_orphan && !was_undone) continue;
    const bool still_applies = each.state == InjectionState::issued && !is_orphan &&
                               !each.superseded && injection.kind != Kind::suggestion;
    each.state = still_applies ? InjectionState::owed : InjectionState::dropped;
  }
  return state;
}

Task rewind_task(Task before, const Task& after, const Task& now) {
  if (now.todos != after.todos) before.todos = now.todos;
  add_later(before.files, after.files, now.files);
  add_later(before.reads, after.reads, now.reads);
  add_later(before.commits, after.commits, now.commits);
  for (const Check& check : now.checks) {
    const auto is_it = [&](const Check& it) {
      return it.id == check.id && it.command == check.command;
    };
    if (std::ranges::none_of(after.checks, is_it)) before.add(check);
  }
  add_later(before.commands, after.commands, now.commands);
  add_later(before.subagents, after.subagents, now.subagents);
  // An undone turn may have seen the end of what an earlier one began.
  follow_runs(before.commands, now.commands, &Command::job);
  follow_runs(before.subagents, now.subagents, &Subagent::id);
  return before;
}

SessionState return_to(SessionState state, EarlierContext earlier, const PlanInputs& inputs) {
  state.session.begin_epoch(std::move(earlier.key));
  state.session.compacted_at = earlier.compacted_at;
  Context& context = state.context;
  context = {};
  for (const LoadedSkill& skill : state.work.skills) {
    if (skill.last_given >= earlier.compacted_at || skill.host_copy != HostCopy::none)
      context.skills[skill.copy.path] = {SkillState::loaded};
  }
  for (TrackedInjection& each : earlier.injections) {
    const Injection& injection = each.injection;
    if (injection.kind == Kind::pins) {
      assume_pinned(injection.name.value_or(""), state, inputs);
    } else if (injection.kind != Kind::skill) {
      assume_issued(injection.kind, state, inputs);
    } else if (const LoadedSkill* skill = state.work.find_for(injection)) {
      context.skills[skill->copy.path] = {SkillState::loaded};
    }
    if (each.state != InjectionState::answered) context.spent += injection.tokens;
    each.injection.id = 0;
    each.epoch = state.session.epoch;
    each.opening = false;
  }
  context.injections = std::move(earlier.injections);
  return state;
}

}  // namespace reprise
