#include "daemon/store/facts.hpp"

namespace reprise::store {
namespace {

constexpr std::int64_t calls_kept = 256;

}  // namespace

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
  const std::int64_t number =
      db.find<std::int64_t>("SELECT max(number) FROM calls WHERE session = ?", session.row)
          .value_or(0) +
      1;
  db.run("REPLACE INTO calls VALUES (?, ?, ?, ?, ?)", session.row, number, call, answered.method,
         answered.answer);
  db.run("DELETE FROM calls WHERE session = ? AND number <= ?", session.row, number - calls_kept);
}

}  // namespace reprise::store
