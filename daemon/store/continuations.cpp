#include "daemon/store/continuations.hpp"

#include <algorithm>

#include "daemon/store/injections.hpp"
#include "daemon/store/media.hpp"

namespace reprise::store {

void add_continuation(Database& db, const Session& session, const std::optional<std::string>& to,
                      Timestamp now) {
  remove_continuation(db, session.project);
  db.run("INSERT INTO continuations VALUES (?, ?, ?, ?)", session.project, session.row, to, now);
}

std::vector<Continuation> continuations(Database& db, Timestamp now) {
  constexpr Timestamp one_hour = Timestamp{60} * 60 * 1000;
  std::vector<Continuation> all;
  on_each_medium(db, [&] {
    Rows rows = db.query(
        "SELECT host, id, continuations.project, to_host, time + ?1 FROM continuations"
        " CROSS JOIN sessions ON row = session WHERE host <> '' AND abs(?2 - time) < ?1",
        one_hour, now);
    for (Continuation each; rows.next(each.host, each.id, each.project, each.to, each.lapses);)
      all.push_back(each);
  });
  std::ranges::sort(all, {}, &Continuation::lapses);
  return all;
}

std::optional<Continuation> continuation_in(Database& db, const std::string& project,
                                            Timestamp now) {
  for (Continuation& each : continuations(db, now)) {
    if (each.project == project) return std::move(each);
  }
  return std::nullopt;
}

void remove_continuation(Database& db, const std::string& project) {
  on_each_medium(db, [&] { db.run("DELETE FROM continuations WHERE project = ?", project); });
}

void save_continued(Database& db, const Session& session, const Continued& record) {
  db.run("UPDATE threads SET continued = ? WHERE session = ?", record, session.row);
}

std::optional<Continued> find_continued(Database& db, const Session& session) {
  std::optional<Continued> record;
  db.query("SELECT continued FROM threads WHERE session = ?", session.row).next(record);
  if (record) record->replayed = opening_of(db, session, 0);
  return record;
}

}  // namespace reprise::store
