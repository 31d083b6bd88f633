#include "daemon/store/facts.hpp"

namespace reprise::store {

bool claim_key(Database& db, const Session& session, std::string_view method,
               std::string_view key) {
  return db.run("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", session.row, method, key) > 0;
}

std::optional<AnsweredCall> find_call(Database& db, const Session& session, std::string_view call) {
  AnsweredCall answered;
  Rows rows = db.query("SELECT method, answer FROM calls WHERE session = ? AND call = ?",
                       session.row, call);
  if (!rows.next(answered.method, answered.answer)) return std::nullopt;
  return answered;
}

void save_call(Database& db, const Session& session, std::string_view call,
               const AnsweredCall& answered) {
  db.run("REPLACE INTO calls VALUES (?, ?, ?, ?, ?)", session.row, call, current_time(),
         answered.method, answered.answer);
}

}  // namespace reprise::store
