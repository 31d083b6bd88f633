#include "client/cli/pins_view.hpp"

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "base/text/shell.hpp"
#include "client/cli/format.hpp"
#include "proto/codec.hpp"

namespace reprise {

std::string trigger_in_words(const Trigger& trigger) {
  std::vector<std::string> calls;
  calls.reserve(trigger.commands.size() + trigger.edits.size());
  for (const std::string& each : trigger.commands) calls.push_back(shell_word(each));
  for (const std::string& each : trigger.edits) calls.push_back("edits of " + shell_word(each));
  return (trigger.block ? "blocks " : "reminds before ") + comma_separated(calls);
}

void show_pins(Page& page, const ListPins::Result& list) {
  if (list.pins.empty())
    return page.line({"Nothing is pinned here. Try: reprise pin \"Never push to main.\""});
  std::vector<Row> rows{headings({"PIN", "FOR", "BY", "TOKENS", "TEXT OR FILE"})};
  std::vector<Row> rules{headings({"RULE", "HELD", "WHAT IT DOES"})};
  std::vector<std::string> problems;
  std::int64_t used = 0;
  for (const PinInfo& pin : list.pins) {
    const bool is_shared = pin.author == Author::repository;
    const std::string file = short_path(pin.file.value_or(""));
    Cell content = pin.file && !is_shared ? file : one_line(pin.text.value_or(""));
    if (pin.problem) {
      content = {"not used", Tone::bad};
      problems.push_back(fmt::format("not used: {}: {}", file, *pin.problem));
    }
    if (pin.before)
      rules.push_back({{pin.name, Tone::strong},
                       counted(pin.held.value_or(0), "call"),
                       trigger_in_words(*pin.before)});
    rows.push_back({{pin.name, Tone::strong},
                    std::string(name_of(pin.scope)),
                    std::string(name_of(pin.author)),
                    grouped(pin.tokens),
                    content});
    if (pin.text) used += pin.tokens;
  }
  page.table(rows, 0, true);
  page.line(
      {{fmt::format("{} of {} tokens", grouped(used), grouped(list.total_tokens)), Tone::faint}});
  for (const std::string& each : problems) page.line({{each, Tone::bad}});
  if (rules.size() == 1) return;
  page.line();
  page.table(rules);
}

}  // namespace reprise
