#include "client/cli/connect_view.hpp"

#include <set>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "client/cli/format.hpp"

namespace reprise {
namespace {

/// The lines of `text` that `other` does not have.
void show_lines(Page& page, const char* sign, Tone tone, std::string_view text,
                std::string_view other) {
  std::multiset<std::string_view> known;
  while (!other.empty()) known.insert(take_line(other));
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (const auto same = known.find(line); same != known.end()) {
      known.erase(same);
    } else {
      page.line({{fmt::format("  {} {}", sign, trim(line)), tone}});
    }
  }
}

}  // namespace

void name_edit(Page& page, const Connector& connector, const Edit& edit, const char* if_unchanged) {
  const Cell title(std::string(connector.profile->title), Tone::strong);
  const std::string file = short_path(edit.file);
  if (!edit.changes()) return page.line({title, if_unchanged});
  if (edit.is_refused())
    return page.line({title, {fmt::format(": {} is read-only.", file), Tone::warning}});
  const char* verb = edit.before ? "change" : "create";
  page.line({title, fmt::format(": {} {}", edit.after ? verb : "remove", file)});
}

void show_edit(Page& page, const Connector& connector, const Edit& edit, const char* if_unchanged) {
  name_edit(page, connector, edit, if_unchanged);
  const std::string addition = edit.users_own ? edit.addition : edit.after.value_or("");
  if (edit.is_refused() && !addition.empty()) {
    page.line({"Add this to it:"});
    page.block(addition);
  } else if (edit.users_own) {
    show_lines(page, "-", Tone::bad, edit.before.value_or(""), edit.after.value_or(""));
    show_lines(page, "+", Tone::good, edit.after.value_or(""), edit.before.value_or(""));
  }
}

}  // namespace reprise
