#include "daemon/store/injections.hpp"

#include "daemon/store/texts.hpp"

namespace reprise::store {

std::int64_t add_injection(Database& db, const Session& session, const Injection& injection,
                           bool opening) {
  db.run(
      "INSERT INTO injections (session, epoch, anchor, kind, name, text, tokens, part, opening,"
      " state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'owed')",
      session.row, session.epoch, injection.anchor, injection.kind, injection.name,
      intern(db, session, injection.text), injection.tokens, injection.part, opening);
  return db.last_row();
}

Injection find_injection(Database& db, std::int64_t id) {
  Injection injection{.id = id};
  db.query(
        "SELECT anchor, kind, name, texts.text, tokens, part FROM injections"
        " JOIN texts ON texts.row = injections.text WHERE injections.row = ?",
        id)
      .next(injection.anchor, injection.kind, injection.name, injection.text, injection.tokens,
            injection.part);
  return injection;
}

std::vector<Injection> injections_in(Database& db, const Session& session, InjectionState state) {
  Rows rows = db.query(
      "SELECT row FROM injections WHERE session = ? AND epoch = ? AND state = ? ORDER BY row",
      session.row, session.epoch, state);
  std::vector<Injection> injections;
  for (std::int64_t id = 0; rows.next(id);) injections.push_back(find_injection(db, id));
  return injections;
}

std::int64_t next_part_number(Database& db, const Session& session) {
  return 1 + db.find<std::int64_t>(
                   "SELECT max(part) FROM injections WHERE session = ? AND epoch = ?"
                   " AND state <> 'dropped'",
                   session.row, session.epoch)
                 .value_or(0);
}

bool is_opening(Database& db, const Injection& injection) {
  return db.query("SELECT 1 FROM injections WHERE row = ? AND opening", injection.id).next();
}

bool issued_after(Database& db, const Injection& injection, Timestamp time) {
  return db.query("SELECT 1 FROM injections WHERE row = ? AND changed > ?", injection.id, time)
      .next();
}

std::int64_t count_owed(Database& db, const Session& session) {
  return db
      .find<std::int64_t>(
          "SELECT count(*) FROM injections WHERE session = ? AND epoch = ? AND state = 'owed'",
          session.row, session.epoch)
      .value_or(0);
}

bool opening_is_owed(Database& db, const Session& session) {
  return db
      .query(
          "SELECT 1 FROM injections"
          " WHERE session = ? AND epoch = ? AND state = 'owed' AND opening",
          session.row, session.epoch)
      .next();
}

void set_state(Database& db, const Injection& injection, InjectionState state,
               const std::optional<std::string>& call) {
  db.run(
      "UPDATE injections SET state = ?, call = ?, anchor = ?, changed = ?, superseded = 0"
      " WHERE row = ?",
      state, call, injection.anchor, current_time(), injection.id);
}

void take_back(Database& db, const Session& session, const std::string& call) {
  db.run(
      "UPDATE injections SET state = iif(superseded, 'dropped', 'owed'), call = NULL"
      " WHERE session = ? AND epoch = ? AND call = ? AND state <> 'dropped'",
      session.row, session.epoch, call);
}

void supersede_skill(Database& db, const Session& session, const std::string& name) {
  db.run(
      "UPDATE injections SET superseded = 1, state = iif(state = 'owed', 'dropped', state)"
      " WHERE session = ? AND epoch = ? AND kind = 'skill' AND name = ?",
      session.row, session.epoch, name);
}

void resume_previous_epoch(Database& db, const Session& session) {
  db.run("UPDATE injections SET state = 'dropped' WHERE session = ? AND epoch = ? AND opening",
         session.row, session.epoch);
  // The injections move, so that they keep their ids. Copies stay for that epoch's history.
  const std::int64_t last = db.find<std::int64_t>("SELECT max(row) FROM injections").value_or(0);
  db.run(
      "INSERT INTO injections (session, epoch, kind, name, text, tokens, opening, state)"
      " SELECT session, epoch, kind, name, text, tokens, opening, state FROM injections"
      " WHERE session = ? AND epoch = ? - 1 AND opening ORDER BY row",
      session.row, session.epoch);
  db.run(
      "UPDATE injections SET epoch = ?2, opening = 0"
      " WHERE session = ?1 AND epoch = ?2 - 1 AND row <= ?3",
      session.row, session.epoch, last);
}

std::vector<ReplayedItem> opening_of(Database& db, const Session& session, std::int64_t epoch) {
  Rows rows = db.query(
      "SELECT kind, name, sum(tokens), min(state = 'issued') FROM injections"
      " WHERE session = ? AND epoch = ? AND opening AND state <> 'dropped'"
      " GROUP BY kind, name ORDER BY min(row)",
      session.row, epoch);
  std::vector<ReplayedItem> items;
  for (ReplayedItem item; rows.next(item.kind, item.name, item.tokens, item.delivered);) {
    items.push_back(item);
  }
  return items;
}

}  // namespace reprise::store
