#include "daemon/store/continuations.hpp"

#include <algorithm>

#include "daemon/store/injections.hpp"
#include "daemon/store/media.hpp"

namespace reprise::store {
namespace {

constexpr Timestamp one_hour = Timestamp{60} * 60 * 1000;
/// Some hosts begin a session only at its first prompt.
constexpr Timestamp life_of_ticket = one_hour * 24 * 7;

}  // namespace

void add_continuation(Database& db, const Session& session, const std::optional<std::string>& to,
                      Timestamp now) {
  remove_continuation(db, session.project);
  db.run("INSERT INTO continuations VALUES (?, ?, ?, ?)", session.project, session.row, to, now);
}

std::vector<Continuation> continuations(Database& db, Timestamp now) {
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

Continuation add_ticket(Database& db, const Session& session, const std::string& ticket,
                        Timestamp now) {
  db.run("DELETE FROM tickets WHERE abs(? - time) >= ?", now, life_of_ticket);
  db.run("DELETE FROM continuations WHERE session = ?", session.row);
  db.run("INSERT INTO tickets VALUES (?, ?, ?)", ticket, session.row, now);
  return {session.host, session.id, session.project, std::nullopt, now + life_of_ticket, ticket};
}

std::optional<SessionRef> session_of_ticket(Database& db, const std::string& ticket,
                                            Timestamp now) {
  std::optional<SessionRef> found;
  on_each_medium(db, [&] {
    Rows rows = db.query(
        "SELECT host, id FROM tickets CROSS JOIN sessions ON row = session"
        " WHERE ticket = ? AND host <> '' AND abs(? - time) < ?",
        ticket, now, life_of_ticket);
    if (SessionRef ref; rows.next(ref.host, ref.id)) found = ref;
  });
  return found;
}

void remove_ticket(Database& db, const std::string& ticket) {
  on_each_medium(db, [&] { db.run("DELETE FROM tickets WHERE ticket = ?", ticket); });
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
