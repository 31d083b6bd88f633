#include "daemon/session/withdrawal.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/text/excerpts.hpp"
#include "base/text/folding.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/quote.hpp"
#include "daemon/session/markup.hpp"
#include "proto/codec.hpp"
#include "proto/tags.hpp"

namespace reprise {
namespace {

constexpr std::string_view omission_mark = "[...]";

/// A line with its indented ones, or a message with what it was about.
std::string_view take_entry(std::string_view& text) {
  const std::string_view whole = text;
  std::string_view line = take_line(text);
  if (line.starts_with(fmt::format("<{} ", tag::message)) ||
      line == fmt::format("<{}>", tag::agent) ||
      (line.starts_with('(') && line.ends_with(":)") &&
       text.starts_with(fmt::format("<{} ", tag::message)))) {
    const std::string end = fmt::format("</{}>", tag::message);
    // One part of a replay may end in the middle of a message.
    const std::string end_of_part = fmt::format("</{}>", tag::words);
    while (!text.empty() && line != end && !text.starts_with(end_of_part)) line = take_line(text);
  }
  while (text.starts_with("  ")) take_line(text);
  return whole.substr(0, whole.size() - text.size());
}

bool is_frame(std::string_view entry) {
  return entry.starts_with('<') && entry.find('\n') >= entry.size() - 1 && as_text(entry) != entry;
}

/// As it is typed, and as a payload may have escaped it.
std::array<std::string, 3> forms_of(std::string_view matching) {
  return {std::string(matching), as_text(matching), as_quote(matching, "")};
}

void note_erased(std::string_view text, WithdrawText::Result& tally) {
  if (tally.texts) add_once(*tally.texts, std::string(text));
}

/// Goes by every string of an entry, so that a new field cannot be overlooked.
template <class Entry>
std::int64_t erase_holders(std::vector<Entry>& entries, std::string_view matching,
                           WithdrawText::Result& tally) {
  return static_cast<std::int64_t>(std::erase_if(entries, [&](const Entry& entry) {
    const json::value fields = encode(entry);
    const auto texts = strings_in(fields);
    const auto holder = std::ranges::find_if(texts, [&](auto it) { return holds(it, matching); });
    if (holder != texts.end()) note_erased(*holder, tally);
    return holder != texts.end();
  }));
}

}  // namespace

bool any_string_holds(const json::value& value, std::string_view matching) {
  return std::ranges::any_of(strings_in(value), [&](auto text) { return holds(text, matching); });
}

Task withdraw(Task task, std::string_view matching, WithdrawText::Result& tally) {
  tally.commands +=
      erase_holders(task.commands, matching, tally) + erase_holders(task.checks, matching, tally);
  tally.findings += erase_holders(task.subagents, matching, tally);
  erase_holders(task.todos, matching, tally);
  for (auto* list : {&task.files, &task.reads, &task.commits})
    erase_holders(*list, matching, tally);
  return task;
}

Work withdraw(Work work, std::string_view matching, WithdrawText::Result& tally) {
  work.task = withdraw(std::move(work.task), matching, tally);
  for (auto* skills : {&work.skills, &work.replaced}) {
    std::erase_if(*skills, [&](const LoadedSkill& it) { return holds(it.copy.name, matching); });
    for (LoadedSkill& skill : *skills) {
      erase_holders(skill.copy.scripts, matching, tally);
      erase_holders(skill.copy.files, matching, tally);
    }
  }
  const auto is_holder = [&](const Pin& pin) {
    return holds(pin.info.text.value_or(""), matching) || holds(pin.info.name, matching);
  };
  std::erase_if(work.pins,
                [&](const Pin& pin) { return pin.info.author == Author::model && is_holder(pin); });
  for (const Pin& pin : work.pins) {
    if (is_holder(pin)) add_once(tally.pins, pin.info.name);
  }
  for (Message& message : work.words.messages) {
    if (any_string_holds(encode(message.unpinned), matching)) message.unpinned.reset();
    if (holds(message.pin.value_or(""), matching) && std::ranges::none_of(work.pins, is_holder))
      message.pin.reset();
    // With nothing before it, a reply would seem to be about the user's previous message.
    if (holds(message.about.value_or(""), matching)) message.about = omission_mark;
    if (!holds(message.text, matching)) continue;
    note_erased(message.text, tally);
    message.about.reset();
    message.text.clear();
    message.fidelity = Fidelity::rewritten;  // So that recall leaves the host's record of it out.
    ++tally.messages;
  }
  erase_holders(work.words.standing.answers, matching, tally);
  const auto erase_goal = [&](std::optional<std::string>& goal) {
    if (goal && holds(*goal, matching)) note_erased(std::exchange(goal, {}).value_or(""), tally);
  };
  erase_goal(work.words.standing.goal);
  if (work.origin) erase_goal(work.origin->goal);
  if (work.origin && work.origin->summary)
    work.origin->summary = without_entries(*work.origin->summary, matching);
  return work;
}

std::string without_mentions(std::string text, std::string_view matching) {
  for (const std::string& form : forms_of(matching))
    text = with_replaced(text, form, omission_mark);
  return text;
}

std::string without_entries(std::string_view text, std::string_view matching) {
  const std::array forms = forms_of(matching);
  std::string rest;
  while (!text.empty()) {
    const std::string_view entry = take_entry(text);
    const auto has_form = [&](const std::string& form) { return holds(entry, form); };
    if (is_frame(entry) || std::ranges::none_of(forms, has_form)) rest += entry;
  }
  return rest;
}

}  // namespace reprise
