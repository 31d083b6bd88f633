#include "client/hosts/lectic/follower.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>

#include "base/text/digest.hpp"
#include "client/hook/session.hpp"

namespace reprise::hosts::lectic {
namespace {

std::string digest_of(std::span<const Row> rows) {
  constexpr std::uint64_t odd = 0x100000001b3;
  std::uint64_t all = 0;
  for (const Row& row : rows) all = (all * odd) + digest(row.text);
  return std::to_string(all);
}

/// Of a very long conversation, the daemon is told the opening request, the resets, the skills and
/// the latest rows.
bool is_worth_sending(const Rows& rows, std::size_t index) {
  constexpr std::size_t latest = 1000;
  const Row& row = rows.all[index];
  return index + latest >= rows.all.size() || index == rows.first_in_force ||
         activates_skill(row) || row.kind == RowKind::attachment ||
         row.kind == RowKind::hook_reset || row.kind == RowKind::user_reset;
}

}  // namespace

Follower::Follower(Daemon& daemon, SessionRef session, Timestamp now)
    : daemon_(daemon), session_(std::move(session)), now_(now) {
  try {
    const SessionRef ref{.host = session_.host, .id = session_.id, .unsaved = session_.unsaved};
    known_ = daemon_.ask<GetCursor>({ref});
  } catch (const std::runtime_error&) {
    return;  // The cursor stays where it is, and a later hook reads these rows.
  }
  has_cursor_ = true;
  if (known_.is_owed) daemon_.expect_payload();
  position = known_.cursor ? decode<Position>(*known_.cursor)
                           : Position{.rows = 0, .digest = digest_of({}), .resets = 0};
}

void Follower::read_on(const Rows& rows) {
  if (!has_cursor_) return;
  const std::span<const Row> all = rows.all;
  const auto reported = static_cast<std::size_t>(position.rows.value_or(0));
  const bool is_edited = reported > all.size() || digest_of(all.first(reported)) != position.digest;
  if (is_edited) {
    constexpr std::size_t most_ids = 2000;
    std::vector<std::string> ids = rows.messages_in_force();
    if (ids.size() > most_ids) ids.erase(ids.begin() + 1, ids.end() - most_ids);
    batch_.add({event::MessagesEdited{std::move(ids)}});
  }
  std::int64_t resets = 0;
  for (std::size_t index = 0; index < all.size() && has_cursor_; ++index) {
    const RowKind kind = all[index].kind;
    // After an edit, the messages and the context are read again. To do so adds nothing twice.
    bool is_news = is_edited ? index >= (kind == RowKind::message ? rows.first_in_force
                                                                  : rows.first_in_context)
                             : index >= reported;
    if (kind == RowKind::user_reset && ++resets <= position.resets.value_or(rows.user_resets))
      is_news = false;
    if (is_news && is_worth_sending(rows, index)) add_row(rows, index);
  }
  position.rows = std::ssize(all);
  position.digest = digest_of(all);
  position.resets = rows.user_resets;
}

void Follower::add_row(const Rows& rows, std::size_t index) {
  // Reprise has made such a reset itself, unless it knows of no compaction at all.
  const bool is_known = rows.all[index].kind == RowKind::hook_reset && known_.epoch > 0;
  Events events;
  rows.read(index, events);
  for (Event& each : events) {
    const bool is_compaction = each.as<event::CompactionEnded>() != nullptr;
    if (is_compaction && is_known) continue;
    if (is_compaction) daemon_.expect_payload();
    batch_.add(std::move(each));
  }
  if (!batch_.is_full()) return;
  daemon_.expect_payload();
  report({.more = true});
}

void Follower::add_context(const Rows& rows) {
  constexpr std::size_t most_kept = 9000;
  if (!has_cursor_) return;
  Events kept = rows.kept();
  if (kept.size() > most_kept) {
    std::erase_if(kept, [](const Event& each) {
      return each.as<event::Instructions>() == nullptr && each.as<event::Injected>() == nullptr;
    });
  }
  batch_.add({event::ContextTrimmed{.kept = std::move(kept), .with_injected = true}});
}

void Follower::add(event::Any what) {
  batch_.add({.what = std::move(what), .at = now_, .from_hook = true});
}

std::optional<Replay> Follower::send(Take take) {
  ReportEvents::Params params{.take = take};
  if (has_cursor_) {
    params.from = known_.cursor;
    params.to = encode(position);
  }
  return report(std::move(params));
}

std::optional<Replay> Follower::report(ReportEvents::Params params) {
  params.session = session_;
  params.events = batch_.take();
  std::optional<ReportEvents::Result> result = daemon_.report<ReportEvents>(params);
  // Rows that the daemon refuses must not hold the cursor up for good.
  if (!result && daemon_.has_refused_input()) {
    std::erase_if(params.events, [](const Event& each) { return !each.from_hook; });
    params.events.push_back({event::RowSkipped{.cause = event::SkipCause::unreadable}});
    result = daemon_.report<ReportEvents>(params);
  }
  if (result && result->moved) throw CursorMoved();
  has_cursor_ = has_cursor_ && result;
  return result;
}

}  // namespace reprise::hosts::lectic
