#include "daemon/store/threads.hpp"

#include <map>
#include <vector>

namespace reprise::store {
namespace {

void save_messages(Database& db, const Session& session, const std::vector<Message>& before,
                   const std::vector<Message>& after) {
  std::map<std::string_view, const Message*> gone;
  for (const Message& each : before) gone[each.id] = &each;
  for (const Message& each : after) {
    const auto known = gone.extract(each.id);
    if (!known.empty() && *known.mapped() == each) continue;
    // An update keeps the row's number, which orders messages of the same time.
    db.run(
        "INSERT INTO messages VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 0, ?10, ?11, ?12, ?13, ?9, "
        "?14)"
        " ON CONFLICT DO UPDATE SET text = ?4, fidelity = ?6, ending = ?9, pin = ?10,"
        " unpinned = ?11, about = ?13, led_to_work = ?14",
        session.row, each.id, each.at, each.text, each.fingerprint, each.fidelity, each.joins_turn,
        each.carried_over, each.ending, each.pin, each.unpinned, each.form, each.about,
        each.led_to_work);
  }
  for (const auto& [id, message] : gone)
    db.run("DELETE FROM messages WHERE session = ? AND id = ?", session.row, id);
}

}  // namespace

void load_thread(Database& db, const Session& session, Work& work) {
  db.query("SELECT turn_ended, undone, origin FROM threads WHERE session = ?", session.row)
      .next(work.words.turn_ended, work.words.undone, work.origin);
  work.words.standing = load_standing(db, session);
  Rows rows = db.query(
      "SELECT id, at, text, fingerprint, fidelity, joins_turn, carried_over, ending, pin,"
      " unpinned, form, about, led_to_work FROM messages WHERE session = ? ORDER BY at, rowid",
      session.row);
  for (Message each; rows.next(each.id, each.at, each.text, each.fingerprint, each.fidelity,
                               each.joins_turn, each.carried_over, each.ending, each.pin,
                               each.unpinned, each.form, each.about, each.led_to_work);) {
    work.words.messages.push_back(each);
  }
}

void save_thread(Database& db, const Session& session, const Work& before, const Work& after) {
  const Words& words = after.words;
  if (before.words.messages != words.messages)
    save_messages(db, session, before.words.messages, words.messages);
  if (before.words.standing != words.standing) save_standing(db, session, words.standing);
  if (before.words.turn_ended == words.turn_ended && before.words.undone == words.undone &&
      before.origin == after.origin)
    return;
  db.run(
      "INSERT INTO threads (session, turn_ended, undone, origin) VALUES (?1, ?2, ?3, ?4)"
      " ON CONFLICT DO UPDATE SET turn_ended = ?2, undone = ?3, origin = ?4",
      session.row, words.turn_ended, words.undone, after.origin);
}

Standing load_standing(Database& db, const Session& session) {
  return db
      .find<Standing>("SELECT standing FROM threads WHERE session = ? AND standing IS NOT NULL",
                      session.row)
      .value_or(Standing());
}

void save_standing(Database& db, const Session& session, const Standing& standing) {
  db.run(
      "INSERT INTO threads (session, standing) VALUES (?1, ?2)"
      " ON CONFLICT DO UPDATE SET standing = ?2",
      session.row, standing);
}

std::optional<std::string> opening_words(Database& db, const Session& session) {
  return db.find<std::string>(
      "SELECT substr(text, 1, 200) FROM messages"
      " WHERE session = ? AND text <> '' AND form = 'prompt'"
      " AND fidelity <> 'unscreened' ORDER BY at, rowid",
      session.row);
}

void end_turn(Database& db, const Session& session, Timestamp time) {
  db.run(
      "INSERT INTO threads (session, turn_ended) VALUES (?1, ?2)"
      " ON CONFLICT DO UPDATE SET turn_ended = max(turn_ended, ?2)",
      session.row, time);
}

void reopen_turn(Database& db, const Session& session, Timestamp time) {
  db.run("UPDATE threads SET turn_ended = ?2 - 1 WHERE session = ?1 AND turn_ended >= ?2",
         session.row, time);
}

}  // namespace reprise::store
