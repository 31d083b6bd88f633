#include "daemon/session/withdrawal.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"
#include "base/text/quote.hpp"
#include "daemon/session/markup.hpp"
#include "proto/tags.hpp"

namespace reprise {
namespace {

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

/// They may be from past the end of the command as it is kept.
std::string words_in(const CheckScope& scope) {
  std::string words = scope.tool + ' ' + scope.task.value_or("");
  for (const auto* list : {&scope.targets, &scope.filters, &scope.limits, &scope.variant}) {
    for (const std::string& word : *list) words += ' ' + word;
  }
  return words;
}

}  // namespace

Task withdraw(Task task, std::string_view matching, WithdrawText::Result& tally) {
  const auto has_it = [&](const std::optional<std::string>& text) {
    return text && holds(*text, matching);
  };
  tally.commands += static_cast<std::int64_t>(std::erase_if(
      task.commands, [&](const Command& it) { return has_it(it.command) || has_it(it.error); }));
  tally.commands += static_cast<std::int64_t>(std::erase_if(task.checks, [&](const Check& it) {
    return has_it(it.command) || has_it(it.error) ||
           std::ranges::any_of(it.scopes, has_it, words_in);
  }));
  std::erase_if(task.commits, has_it);
  tally.findings +=
      static_cast<std::int64_t>(std::erase_if(task.subagents, [&](const Subagent& it) {
        return has_it(it.title) || has_it(it.conclusion);
      }));
  return task;
}

Work withdraw(Work work, std::string_view matching, WithdrawText::Result& tally) {
  work.task = withdraw(std::move(work.task), matching, tally);
  for (Message& message : work.words.messages) {
    if (message.unpinned && holds(message.unpinned->text.value_or(""), matching))
      message.unpinned.reset();
    // With nothing before it, a reply would seem to be about the user's previous message.
    if (holds(message.about.value_or(""), matching)) message.about = "[...]";
    if (!holds(message.text, matching)) continue;
    message.about.reset();
    message.text.clear();
    message.fidelity = Fidelity::rewritten;  // So that recall leaves the host's record of it out.
    ++tally.messages;
  }
  if (work.origin && work.origin->summary)
    work.origin->summary = without_entries(*work.origin->summary, matching);
  for (const Pin& pin : work.pins) {
    if (holds(pin.info.text.value_or(""), matching)) tally.pins.push_back(pin.info.name);
  }
  return work;
}

std::string without_entries(std::string_view text, std::string_view matching) {
  const std::array forms{std::string(matching), as_text(matching), as_quote(matching, "")};
  std::string rest;
  while (!text.empty()) {
    const std::string_view entry = take_entry(text);
    const auto has_form = [&](const std::string& form) { return holds(entry, form); };
    if (is_frame(entry) || std::ranges::none_of(forms, has_form)) rest += entry;
  }
  return rest;
}

}  // namespace reprise
