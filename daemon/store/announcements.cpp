#include "daemon/store/announcements.hpp"

namespace reprise::store {

void make_announcement_due(Database& db, const Session& session) {
  db.run("REPLACE INTO announcements VALUES (?, ?, NULL)", session.row, session.epoch);
}

bool take_announcement(Database& db, const Session& session, const std::string& call) {
  return db.run(
             "UPDATE announcements SET call = ? WHERE session = ? AND epoch = ? AND call IS NULL",
             call, session.row, session.epoch) > 0;
}

void take_back_announcement(Database& db, const Session& session, const std::string& call) {
  db.run("UPDATE announcements SET call = NULL WHERE session = ? AND call = ? AND call <> ''",
         session.row, call);
}

void cancel_announcement(Database& db, const Session& session) {
  db.run("DELETE FROM announcements WHERE session = ?", session.row);
}

}  // namespace reprise::store
