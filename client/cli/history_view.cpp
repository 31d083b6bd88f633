#include "client/cli/history_view.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/core.h>

#include "client/cli/format.hpp"
#include "proto/codec.hpp"
#include "proto/text/names.hpp"

namespace reprise {
namespace {

/// A skill or a pin goes by its name, and all else by its kind.
template <class Item>
std::string label_of(const Item& item) {
  if (item.kind == Kind::pins && item.name) return "pin " + *item.name;
  if (item.kind == Kind::words && item.name) return *item.name + " of yours";
  return item.kind == Kind::skill && item.name ? *item.name : std::string(name_of(item.kind));
}

Row omission_row(const Omission& omission) {
  const bool kept = omission.reason == Reason::host_keeps;
  return {{kept ? "kept" : "left out", kept ? Tone::good : Tone::warning},
          label_of(omission),
          fmt::format("{}{}{}", name_of(omission.reason), omission.detail ? ": " : "",
                      omission.detail.value_or(""))};
}

std::vector<Row> item_rows(std::span<const ReplayedItem> replayed,
                           std::span<const Omission> omitted) {
  std::vector<Row> rows;
  for (const ReplayedItem& item : replayed) {
    rows.push_back({item.delivered ? Cell("replayed", Tone::good) : Cell("not taken", Tone::bad),
                    label_of(item), counted(item.tokens, "token")});
  }
  for (const Omission& omission : omitted) rows.push_back(omission_row(omission));
  return rows;
}

std::string tokens_or_unknown(const Nullable<std::int64_t>& tokens) {
  return tokens ? grouped(*tokens) : "?";
}

void show_compaction(Page& page, const Compaction& compaction, Timestamp now) {
  page.line({{fmt::format("Epoch {}", compaction.epoch), Tone::strong},
             fmt::format("  {}  {} -> {} tokens", ago(compaction.time, now),
                         tokens_or_unknown(compaction.tokens_before),
                         tokens_or_unknown(compaction.tokens_after)),
             {compaction.inferred ? "  (found in the host's history)" : "", Tone::faint},
             {compaction.undone ? "  (undone)" : "", Tone::warning}});
  std::vector<Row> rows = item_rows(compaction.replayed, compaction.omitted);
  const bool left_some = std::ranges::any_of(compaction.omitted, [](const Omission& each) {
    return each.kind == Kind::skill && each.reason != Reason::host_keeps;
  });
  if (compaction.unchecked && !rows.empty())
    rows.push_back({{"not checked", Tone::faint}, "", *compaction.unchecked});
  if (compaction.confirmed) {
    rows.push_back(*compaction.confirmed ? Row{{"confirmed", Tone::good},
                                               left_some ? "the rest" : "all",
                                               "found in the host's transcript"}
                                         : Row{{"missing", Tone::bad},
                                               comma_separated(compaction.missing),
                                               "not in the host's transcript, so owed again"});
  }
  if (compaction.summary) {
    rows.push_back({{"stored", Tone::faint},
                    "summary",
                    fmt::format("print it with --summary --epoch {}", compaction.epoch)});
  }
  if (rows.empty()) rows.push_back({"There was nothing to replay."});
  page.table(rows, 2);
}

}  // namespace

std::string outcome_of(const Compaction& compaction) {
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
                                     label_of(omission), name_of(omission.reason)));
    }
  }
  std::string outcome;
  const auto add = [&](std::string_view verb, const std::vector<std::string>& labels) {
    if (labels.empty()) return;
    outcome += fmt::format("{}{} {}", outcome.empty() ? "" : "; ", verb, comma_separated(labels));
  };
  add("replayed", replayed);
  add("has not yet taken", not_taken);
  add("the host kept", kept);
  add("left out", left_out);
  add("missed at first", compaction.missing);
  return outcome.empty() ? "nothing to replay" : outcome;
}

void show_history(Page& page, const SessionInfo& session, const GetHistory::Result& history,
                  Timestamp now) {
  page.line({{session.id, Tone::strong},
             fmt::format("  {}  {}", session.host, short_path(session.directory))});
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
      page.table(item_rows(origin->replayed, origin->omitted), 2);
    });
  }
  for (const Compaction& compaction : history.compactions) {
    entries.emplace(compaction.time, [&] { show_compaction(page, compaction, now); });
  }
  for (const auto& [time, show] : entries) {
    page.line();
    show();
  }
  if (entries.empty()) {
    page.line({"No compactions yet. `reprise preview` shows what one would replay."});
  }
}

void show_replay(Page& page, const Replay& replay) {
  std::int64_t tokens = 0;
  for (const Injection& injection : replay.injections) {
    page.line({{fmt::format("--- {} ({})", label_of(injection), counted(injection.tokens, "token")),
                Tone::faint}});
    page.block(injection.text);
    page.line();
    tokens += injection.tokens;
  }
  if (replay.injections.empty()) {
    page.line(
        {"A compaction now would replay nothing. `reprise skills` shows what can be loaded."});
  } else {
    page.line({{fmt::format("A compaction now would replay about {}.", counted(tokens, "token")),
                Tone::strong}});
  }
  std::vector<Row> rows;
  rows.reserve(replay.omitted.size());
  for (const Omission& omission : replay.omitted) rows.push_back(omission_row(omission));
  page.table(rows, 2);
}

}  // namespace reprise
