#include "daemon/store/tracking.hpp"

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "daemon/session/task.hpp"

namespace reprise::store {
namespace {

std::int64_t hash_of_mark(std::string_view name) {
  return static_cast<std::int64_t>(digest(name));
}

}  // namespace

TrackerState load_tracker(Database& db, const Session& session) {
  return db
      .find<TrackerState>("SELECT tracker FROM sessions WHERE row = ? AND tracker IS NOT NULL",
                          session.row)
      .value_or(TrackerState());
}

void save_tracker(Database& db, const Session& session, const TrackerState& state) {
  db.run("UPDATE sessions SET tracker = ? WHERE row = ?", state, session.row);
}

bool add_mark(Database& db, const Session& session, std::string_view name, Timestamp position) {
  return db.run("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", session.row, hash_of_mark(name),
                position) > 0;
}

std::optional<Timestamp> find_mark(Database& db, const Session& session, std::string_view name) {
  return db.find<Timestamp>("SELECT position FROM marks WHERE session = ? AND hash = ?",
                            session.row, hash_of_mark(name));
}

void remove_marks_after(Database& db, const Session& session, Timestamp position) {
  db.run("DELETE FROM marks WHERE session = ? AND position > ?", session.row, position);
  // The record may be read again from there, and a compaction in it is then no repeat.
  db.run(
      "DELETE FROM keys WHERE session = ?1 AND method = ?2"
      " AND key IN (SELECT key FROM compactions WHERE session = ?1 AND time > ?3)",
      session.row, ReportCompacted::method, position);
}

void copy_marks(Database& db, const Session& source, const Session& fork, Timestamp until) {
  db.run(
      "INSERT OR IGNORE INTO marks SELECT ?, hash, position FROM marks"
      " WHERE session = ? AND position <= ?",
      fork.row, source.row, until);
  db.run(
      "INSERT OR IGNORE INTO keys SELECT ?, ?, key FROM compactions"
      " WHERE session = ? AND time <= ? AND key IS NOT NULL AND NOT undone",
      fork.row, ReportCompacted::method, source.row, until);
}

void count_skipped_row(Database& db, const Session& session, const event::RowSkipped& row,
                       Timestamp time) {
  db.run(
      "INSERT INTO skipped_rows VALUES (?1, ?2, ?3, 1, ?4)"
      " ON CONFLICT DO UPDATE SET count = count + 1, time = max(time, ?4)",
      session.row, row.cause, clipped_line(row.kind, 80), time);
}

std::vector<Problem> skipped_rows(Database& db, Timestamp since) {
  constexpr std::int64_t many = 50;
  Rows rows = db.query(
      "SELECT host, cause, sum(count), group_concat(DISTINCT kind) FROM skipped_rows"
      " CROSS JOIN sessions ON row = session WHERE time >= ? AND host <> '' GROUP BY host, cause",
      since);
  std::vector<Problem> problems;
  std::string host;
  std::string kinds;
  event::SkipCause cause{};
  for (std::int64_t count = 0; rows.next(host, cause, count, kinds);) {
    const std::string where = host_title(host) + "'s transcripts";
    if (cause == event::SkipCause::too_large) {
      problems.push_back({where, fmt::format("{} of their recent rows passed the limit of {} MiB, "
                                             "and went unread",
                                             count, event::largest_row >> 20U)});
    } else if (count >= many) {
      problems.push_back(
          {where, fmt::format("{} of their recent rows are of kinds that Reprise cannot read "
                              "({}), so replays may lack something; upgrade Reprise",
                              count, kinds.empty() ? "no JSON" : clipped_line(kinds, 200))});
    }
  }
  return problems;
}

}  // namespace reprise::store
