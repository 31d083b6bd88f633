#include "daemon/store/injections.hpp"

#include <algorithm>

#include "daemon/store/texts.hpp"

namespace reprise::store {

std::vector<TrackedInjection> injections_of(Database& db, const Session& session,
                                            std::int64_t epoch, Texts texts) {
  Rows rows = db.query(
      "SELECT row, kind, name, tokens, part, opening, state, changed, superseded, path"
      " FROM injections WHERE session = ? AND epoch = ? AND state <> 'dropped'",
      session.row, epoch);
  std::vector<TrackedInjection> all;
  TrackedInjection each{.epoch = epoch};
  for (Injection& it = each.injection;
       rows.next(it.id, it.kind, it.name, it.tokens, it.part, each.opening, each.state,
                 each.changed, each.superseded, it.path);) {
    all.push_back(each);
    if (texts == Texts::with) all.back().injection = find_injection(db, it.id);
  }
  std::ranges::sort(all, {}, [](const TrackedInjection& it) { return it.injection.id; });
  return all;
}

std::int64_t add_injection(Database& db, const Session& session, const TrackedInjection& tracked) {
  const Injection& injection = tracked.injection;
  db.run(
      "INSERT INTO injections (session, epoch, anchor, kind, name, text, tokens, part, opening,"
      " state, path) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      session.row, tracked.epoch, injection.anchor, injection.kind, injection.name,
      intern(db, session, injection.text), injection.tokens, injection.part, tracked.opening,
      tracked.state, injection.path);
  return db.last_row();
}

void update_injection(Database& db, const TrackedInjection& tracked) {
  db.run(
      "UPDATE injections SET call = iif(state = ?1, call, NULL),"
      " changed = iif(state = ?1, changed, ?2), state = ?1, superseded = ?3 WHERE row = ?4",
      tracked.state, current_time(), tracked.superseded, tracked.injection.id);
}

void move_injection(Database& db, const TrackedInjection& tracked) {
  db.run(
      "INSERT INTO injections (session, epoch, kind, name, text, tokens, opening, state, path)"
      " SELECT session, epoch, kind, name, text, tokens, opening, state, path FROM injections"
      " WHERE row = ? AND opening",
      tracked.injection.id);
  db.run("UPDATE injections SET epoch = ?, opening = ? WHERE row = ?", tracked.epoch,
         tracked.opening, tracked.injection.id);
}

Injection find_injection(Database& db, std::int64_t id) {
  Injection injection{.id = id};
  db.query(
        "SELECT anchor, kind, name, texts.text, tokens, part, path FROM injections"
        " JOIN texts ON texts.row = injections.text WHERE injections.row = ?",
        id)
      .next(injection.anchor, injection.kind, injection.name, injection.text, injection.tokens,
            injection.part, injection.path);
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

bool has_injection_like(Database& db, const Session& session, const Injection& injection) {
  return db
      .query("SELECT 1 FROM injections WHERE session = ? AND epoch = ? AND kind = ? AND name = ?",
             session.row, session.epoch, injection.kind, injection.name)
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

void mark_taken(Database& db, const Injection& injection, InjectionState state,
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

std::vector<ReplayedItem> opening_of(Database& db, const Session& session, std::int64_t epoch) {
  Rows rows = db.query(
      "SELECT kind, name, sum(tokens), min(state = 'issued'), CASE"
      "  WHEN path IN (SELECT path FROM skills WHERE session = ?1 AND observed ->> 'form' = "
      "'document')"
      "  THEN 'file'"
      "  WHEN kind = 'pins' AND name IN (SELECT name FROM pins WHERE session = ?1 AND author = "
      "'model')"
      "  THEN 'note' END"
      " FROM injections WHERE session = ?1 AND epoch = ?2 AND opening AND state <> 'dropped'"
      " GROUP BY kind, name, path ORDER BY min(row)",
      session.row, epoch);
  std::vector<ReplayedItem> items;
  for (ReplayedItem item;
       rows.next(item.kind, item.name, item.tokens, item.delivered, item.form);) {
    items.push_back(item);
  }
  return items;
}

void set_position(Database& db, std::int64_t injection, Timestamp position) {
  db.run("UPDATE injections SET changed = ? WHERE row = ?", position, injection);
}

}  // namespace reprise::store
