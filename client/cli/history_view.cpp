#include "client/cli/history_view.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/core.h>

#include "base/text/names.hpp"
#include "client/cli/format.hpp"
#include "proto/codec.hpp"

namespace reprise {
namespace {

/// A skill or a pin goes by its name, and all else by its kind.
template <class Item>
std::string label_of(const Item& item) {
  if (item.kind == Kind::pins && item.name) return "pin " + *item.name;
  if (item.kind == Kind::words) return item.name.value_or("messages") + " of yours";
  return item.kind == Kind::skill && item.name ? *item.name : std::string(name_of(item.kind));
}

/// Empty if there is nothing for the user to do.
std::string remedy_for(const Omission& omission) {
  const bool is_skill = omission.kind == Kind::skill;
  switch (omission.reason) {
    case Reason::budget:
      if (omission.kind == Kind::words) return "Raise replay.user_words_tokens to keep more.";
      return is_skill ? "Raise replay.budget_tokens, or `reprise unload` another skill."
                      : "Raise replay.budget_tokens to keep more.";
    case Reason::one_shot:
    case Reason::unused: return "Put it in replay.always to have it restored.";
    case Reason::not_captured: return "Load it again.";
    case Reason::not_found:
    case Reason::unusable:
      return is_skill ? "`reprise skills` shows what can be used." : "See `reprise pins`.";
    default: return "";
  }
}

void add_omission(std::vector<Row>& rows, const Omission& omission, const std::string& host) {
  if (omission.reason == Reason::host_keeps) {
    const std::string label = label_of(omission);
    const bool are_several = omission.kind == Kind::words && !label.starts_with("1 ");
    rows.push_back({{"kept", Tone::good},
                    label,
                    host_title(host) + (are_several ? " kept them" : " kept it")});
    return;
  }
  rows.push_back({{"left out", Tone::warning},
                  label_of(omission),
                  fmt::format("{}{}{}", in_words(omission.reason), omission.detail ? ": " : "",
                              omission.detail.value_or(""))});
  if (const std::string remedy = remedy_for(omission); !remedy.empty())
    rows.push_back({"", "", {remedy, Tone::strong}});
}

std::vector<Row> item_rows(std::span<const ReplayedItem> replayed,
                           std::span<const Omission> omitted, const std::string& host) {
  std::vector<Row> rows;
  for (const ReplayedItem& item : replayed) {
    rows.push_back(
        {item.delivered ? Cell("restored", Tone::good) : Cell("not yet", Tone::bad),
         item.kind == Kind::catalog ? "list of skills" : label_of(item),
         counted(item.tokens, "token") + (item.delivered ? "" : ", which no request has taken")});
  }
  for (const Omission& omission : omitted) add_omission(rows, omission, host);
  return rows;
}

std::string sizes_around(const Compaction& compaction) {
  const Nullable<std::int64_t>& before = compaction.tokens_before;
  const Nullable<std::int64_t>& after = compaction.tokens_after;
  if (before && after) return fmt::format("  {} -> {} tokens", grouped(*before), grouped(*after));
  if (before) return fmt::format("  at {} tokens", grouped(*before));
  return after ? fmt::format("  down to {} tokens", grouped(*after)) : "";
}

void show_compaction(Page& page, const Compaction& compaction, std::int64_t number,
                     const std::string& host, Timestamp now) {
  page.line({{fmt::format("Compaction {}", number), Tone::strong},
             "  " + ago(compaction.time, now) + sizes_around(compaction),
             {compaction.inferred ? "  (found in the host's history)" : "", Tone::faint},
             {compaction.undone ? "  (undone)" : "", Tone::warning}});
  std::vector<Row> rows = item_rows(compaction.replayed, compaction.omitted, host);
  if (compaction.unchecked && !rows.empty())
    rows.push_back({{"not checked", Tone::faint}, "", *compaction.unchecked});
  // Only these were looked for. A load that Reprise knows nothing of is not among them.
  const auto checked = std::ssize(compaction.replayed) +
                       std::ranges::count_if(compaction.omitted, [](const Omission& each) {
                         return each.kind == Kind::skill && each.reason == Reason::host_keeps;
                       });
  if (compaction.confirmed == true && checked > 0) {
    rows.push_back({{"confirmed", Tone::good},
                    counted(checked, "item"),
                    "of those above, found in the host's transcript"});
  } else if (compaction.confirmed == false) {
    rows.push_back({{"missing", Tone::bad},
                    comma_separated(compaction.missing),
                    "not in the host's transcript, so sent again"});
  }
  if (compaction.summary) {
    rows.push_back({{"stored", Tone::faint},
                    "summary",
                    fmt::format("print it with --summary --compaction {}", number)});
  }
  if (rows.empty()) rows.push_back({"There was nothing to restore."});
  page.table(rows, 2);
}

/// Returns their tokens.
std::int64_t show_injections(Page& page, std::span<const Injection> injections) {
  std::int64_t tokens = 0;
  for (const Injection& injection : injections) {
    page.line({{fmt::format("--- {} ({})", label_of(injection), counted(injection.tokens, "token")),
                Tone::faint}});
    page.block(injection.text);
    page.line();
    tokens += injection.tokens;
  }
  return tokens;
}

std::string cause_of(const SkippedRows& rows) {
  if (rows.cause == event::SkipCause::unknown)
    return fmt::format("of the unknown kind \"{}\"", rows.kind);
  return rows.cause == event::SkipCause::too_large
             ? fmt::format("of over {} MiB", event::largest_row >> 20U)
             : "that could not be parsed";
}

}  // namespace

std::string outcome_of(const Compaction& compaction, const std::string& host) {
  std::vector<std::string> replayed;
  std::vector<std::string> not_taken;
  std::vector<std::string> kept;
  std::vector<std::string> left_out;
  for (const ReplayedItem& item : compaction.replayed) {
    (item.delivered ? replayed : not_taken).push_back(label_of(item));
  }
  for (const Omission& omission : compaction.omitted) {
    if (omission.reason == Reason::host_keeps) {
      kept.push_back(label_of(omission));
    } else {
      left_out.push_back(fmt::format("{}{} ({})",
                                     omission.kind == Kind::catalog ? "some of the " : "",
                                     label_of(omission), in_words(omission.reason)));
    }
  }
  std::string outcome;
  const auto add = [&](std::string_view verb, const std::vector<std::string>& labels) {
    if (labels.empty()) return;
    outcome += fmt::format("{}{} {}", outcome.empty() ? "" : "; ", verb, comma_separated(labels));
  };
  add("restored", replayed);
  add("not yet restored:", not_taken);
  add(host_title(host) + " kept", kept);
  add("left out", left_out);
  add("missed at first", compaction.missing);
  return outcome.empty() ? "nothing to restore" : outcome;
}

void show_history(Page& page, const std::string& host, const GetHistory::Result& history,
                  std::int64_t first_number, Timestamp now) {
  std::multimap<Timestamp, std::function<void()>> entries;
  for (const FailedCompaction& failure : history.failures) {
    entries.emplace(failure.time, [&] {
      page.line(
          {{"Failed", Tone::bad}, fmt::format("  {}  {}", ago(failure.time, now), failure.reason)});
    });
  }
  if (const std::optional<Continued>& origin = history.continued) {
    entries.emplace(origin->time, [&] {
      page.line({{"Continued", Tone::strong},
                 fmt::format("  {}  from {} {}", ago(origin->time, now), host_title(origin->host),
                             origin->id)});
      page.table(item_rows(origin->replayed, origin->omitted, host), 2);
    });
  }
  for (const Compaction& compaction : history.compactions) {
    entries.emplace(compaction.time, [&, number = first_number++] {
      show_compaction(page, compaction, number, host, now);
    });
  }
  for (const auto& [time, show] : entries) {
    page.line();
    show();
  }
  if (entries.empty()) {
    page.line({"No compactions yet. `reprise preview` shows what one would replay."});
  }
}

void show_audit(Page& page, const Audit& audit) {
  page.line({fmt::format("{} session of {}", host_title(audit.host), counted(audit.rows, "row")),
             audit.directory.empty() ? "" : ", in " + audit.directory});
  for (const AuditedReplay& replay : audit.replays) {
    page.line();
    page.line({{replay.compaction
                    ? fmt::format("Compaction {}, at row {}", *replay.compaction, replay.row)
                    : "It had no compaction. One at its end:",
                Tone::strong}});
    const std::int64_t tokens = show_injections(page, replay.injections);
    page.line({tokens == 0 ? "Reprise would have replayed nothing."
                           : fmt::format("Reprise would have replayed about {}.",
                                         counted(tokens, "token"))});
    std::vector<Row> rows;
    for (const Omission& omission : replay.omitted) add_omission(rows, omission, audit.host);
    page.table(rows, 2);
  }
  if (!audit.skipped.empty()) page.line();
  for (const SkippedRows& rows : audit.skipped)
    page.line({fmt::format("Passed over: {} {}.", counted(rows.count, "row"), cause_of(rows))});
}

void show_replay(Page& page, const Replay& replay, const std::string& host) {
  const std::int64_t tokens = show_injections(page, replay.injections);
  if (replay.injections.empty()) {
    page.line(
        {"A compaction now would replay nothing. `reprise skills` shows what can be loaded."});
  } else {
    page.line({{fmt::format("A compaction now would replay about {}.", counted(tokens, "token")),
                Tone::strong}});
  }
  std::vector<Row> rows;
  for (const Omission& omission : replay.omitted) add_omission(rows, omission, host);
  page.table(rows, 2);
}

}  // namespace reprise
