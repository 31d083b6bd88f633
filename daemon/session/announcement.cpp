#include "daemon/session/announcement.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "base/text/figures.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "daemon/session/task.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_losses = 3;
constexpr std::int64_t heaviest_loss = 40;

/// "a", "a and b", "a, b and c"
std::string in_prose(std::vector<std::string> items) {
  if (items.size() < 2) return comma_separated(items);
  const std::string last = items.back();
  items.pop_back();
  return fmt::format("{} and {}", comma_separated(items), last);
}

/// "2 skills, 3 pins and 6 messages of yours (9.4k tokens)". Empty if there is nothing.
std::string tally_of(std::span<const ReplayedItem> replayed) {
  const auto count = [&](Kind kind, std::optional<ItemForm> form = {}) {
    return std::ranges::count_if(
        replayed, [&](const ReplayedItem& item) { return item.kind == kind && item.form == form; });
  };
  std::vector<std::string> parts;
  const auto add = [&](std::int64_t number, std::string_view noun) {
    if (number > 0) parts.push_back(counted(number, noun));
  };
  add(count(Kind::skill) + count(Kind::bootstrap), "skill");
  add(count(Kind::skill, ItemForm::file), "file");
  add(count(Kind::pins), "pin");
  add(count(Kind::pins, ItemForm::note), "note");
  std::int64_t tokens = 0;
  for (const ReplayedItem& item : replayed) {
    tokens += item.tokens;
    if (item.kind == Kind::words) parts.push_back(item.name.value_or("messages") + " of yours");
  }
  if (count(Kind::plan) > 0) parts.emplace_back("the plan");
  if (count(Kind::task) > 0) parts.emplace_back("the state of the task");
  if (parts.empty() && count(Kind::catalog) > 0) parts.emplace_back("the list of skills");
  if (parts.empty()) return "";
  return fmt::format("{} ({} tokens)", in_prose(std::move(parts)), rounded(tokens));
}

/// " Left out: pdf, over budget." Empty if nothing was that the user would miss.
std::string losses_in(std::span<const Omission> omitted) {
  std::string text;
  std::size_t count = 0;
  for (const Omission& each : omitted) {
    const bool is_missed = each.kind == Kind::skill || each.kind == Kind::pins ||
                           each.kind == Kind::plan || each.kind == Kind::task ||
                           each.kind == Kind::words;
    if (!is_missed || each.reason == Reason::host_keeps || ++count > most_losses) continue;
    text += fmt::format(
        "{}{}{}, {}", count == 1 ? " Left out: " : "; ",
        each.kind == Kind::words ? "all or part of " : "",
        clipped_line(
            each.name.value_or(each.kind == Kind::plan ? "the plan" : "the state of the task"),
            heaviest_loss),
        in_words(each.reason));
  }
  if (count > most_losses)
    text += fmt::format("; {} more in `reprise history`", count - most_losses);
  return count > 0 ? text + "." : text;
}

}  // namespace

std::string announcement_of(const Compaction& compaction, std::string_view host) {
  // One that was found in the record had no replay in its first request to begin with.
  if (!compaction.missing.empty() && !compaction.inferred) {
    return fmt::format("Part of Reprise's replay did not reach the model ({}), and is sent again.",
                       clipped_line(comma_separated(compaction.missing), 2 * heaviest_loss));
  }
  const std::string tally = tally_of(compaction.replayed);
  std::string line = tally.empty() ? "Reprise had nothing to restore."
                                   : fmt::format("Reprise restored {}.", tally);
  const auto kept = std::ranges::count_if(compaction.omitted, [](const Omission& each) {
    return each.kind == Kind::skill && each.reason == Reason::host_keeps;
  });
  if (kept > 0) line += fmt::format(" {} kept {}.", host, counted(kept, "skill"));
  return line + losses_in(compaction.omitted);
}

std::string announcement_of(const Continued& continued, std::string_view source_host) {
  const std::string tally = tally_of(continued.replayed);
  return fmt::format("Reprise continued the work from {}{}{}.{}", source_host,
                     tally.empty() ? "" : ", with ", tally, losses_in(continued.omitted));
}

}  // namespace reprise
