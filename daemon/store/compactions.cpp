#include "daemon/store/compactions.hpp"

#include <algorithm>
#include <utility>

#include "daemon/store/continuations.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/texts.hpp"
#include "daemon/store/usage.hpp"

namespace reprise::store {
namespace {

json::value conditions_of(const Session& session) {
  return json::array{encode(session.context_window), encode(session.denied_skills)};
}

}  // namespace

void add_compaction(Database& db, const Session& session, const Compaction& compaction) {
  db.run(
      "INSERT INTO compactions (session, epoch, key, time, tokens_before, omitted, inferred,"
      " planned_for)"
      " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      session.row, session.epoch, session.compaction_key, compaction.time, compaction.tokens_before,
      compaction.omitted, compaction.inferred, conditions_of(session));
}

bool planned_for_other_conditions(Database& db, const Session& session) {
  return db
      .query("SELECT 1 FROM compactions WHERE session = ? AND epoch = ? AND planned_for <> ?",
             session.row, session.epoch, conditions_of(session))
      .next();
}

void replace_omissions(Database& db, const Session& session, const std::vector<Omission>& omitted) {
  db.run("UPDATE compactions SET omitted = ?, planned_for = ? WHERE session = ? AND epoch = ?",
         omitted, conditions_of(session), session.row, session.epoch);
}

std::optional<std::int64_t> find_compaction(Database& db, const Session& session,
                                            std::string_view key) {
  return db.find<std::int64_t>("SELECT epoch FROM compactions WHERE session = ? AND key = ?",
                               session.row, key);
}

void undo_compactions_after(Database& db, const Session& session, std::int64_t epoch) {
  db.run("UPDATE compactions SET undone = 1 WHERE session = ? AND epoch > ?", session.row, epoch);
}

std::optional<EarlierContext> context_before(Database& db, const Session& session, Timestamp time) {
  const auto next = db.find<std::int64_t>(
      "SELECT epoch FROM compactions WHERE session = ? AND time > ? AND NOT undone ORDER BY epoch",
      session.row, time);
  if (!next) return std::nullopt;
  EarlierContext context{.injections = injections_of(db, session, *next - 1, Texts::with)};
  db.query(
        "SELECT key, time FROM compactions WHERE session = ? AND epoch < ? AND NOT undone"
        " ORDER BY epoch DESC",
        session.row, *next)
      .next(context.key, context.compacted_at);
  return context;
}

void undo_compactions_since(Database& db, const Session& session, Timestamp time) {
  db.run("UPDATE compactions SET undone = 1 WHERE session = ? AND time > ?", session.row, time);
  // The user may return to the branch that has them, and then they count again.
  db.run(
      "DELETE FROM keys WHERE session = ?1 AND method = ?2"
      " AND key IN (SELECT key FROM compactions WHERE session = ?1 AND time > ?3)",
      session.row, ReportCompacted::method, time);
}

void save_checkpoint(Database& db, const Session& session, Checkpoint checkpoint) {
  checkpoint.listed.clear();  // It may be long, and is stored already.
  db.run(
      "REPLACE INTO checkpoints VALUES (?1, ?2, ?3, (SELECT listed FROM memories WHERE session = "
      "?1))",
      session.row, session.epoch, checkpoint);
}

std::optional<Checkpoint> find_checkpoint(Database& db, const Session& session) {
  Checkpoint checkpoint;
  std::optional<std::string> listed;
  Rows rows = db.query(
      "SELECT checkpoint, text FROM checkpoints LEFT JOIN texts ON row = listed"
      " WHERE session = ? AND epoch = ?",
      session.row, session.epoch);
  if (!rows.next(checkpoint, listed)) return std::nullopt;
  if (listed) checkpoint.listed = {std::move(*listed)};
  return checkpoint;
}

void set_confirmed(Database& db, const Session& session, const std::vector<std::string>& missing) {
  db.run("UPDATE compactions SET confirmed = ?, missing = ? WHERE session = ? AND epoch = ?",
         missing.empty(), missing, session.row, session.epoch);
}

bool set_latest_summary(Database& db, const Session& session, std::string_view summary) {
  return db.run(
             "UPDATE compactions SET summary = ?2 WHERE session = ?1 AND epoch ="
             " (SELECT max(epoch) FROM compactions WHERE session = ?1 AND NOT undone)",
             session.row, intern(db, session, summary)) > 0;
}

std::optional<std::string> latest_summary(Database& db, const Session& session) {
  return db.find<std::string>(
      "SELECT text FROM compactions JOIN texts ON row = summary"
      " WHERE session = ? AND NOT undone ORDER BY epoch DESC",
      session.row);
}

std::vector<Omission> current_omissions(Database& db, const Session& session) {
  std::vector<Omission> omitted;
  db.query("SELECT omitted FROM compactions WHERE session = ? AND epoch = ?", session.row,
           session.epoch)
      .next(omitted);
  return omitted;
}

std::int64_t count_compactions(Database& db, const Session& session) {
  return db
      .find<std::int64_t>("SELECT count(*) FROM compactions WHERE session = ? AND undone = 0",
                          session.row)
      .value_or(0);
}

void add_failure(Database& db, const Session& session, const FailedCompaction& failure) {
  db.run("INSERT INTO failures VALUES (?, ?, ?)", session.row, failure.time, failure.reason);
}

GetHistory::Result history(Database& db, const Session& session,
                           std::optional<std::int64_t> limit) {
  GetHistory::Result result{.continued = find_continued(db, session)};
  Rows compactions = db.query(
      "SELECT epoch, time, tokens_before, omitted, inferred, undone, text, confirmed, missing"
      " FROM compactions LEFT JOIN texts ON row = summary AND ?2 < 0"
      " WHERE session = ?1 AND (?2 < 0 OR NOT undone) ORDER BY epoch DESC LIMIT ?2",
      session.row, limit.value_or(-1));
  for (Compaction each;
       compactions.next(each.epoch, each.time, each.tokens_before, each.omitted, each.inferred,
                        each.undone, each.summary, each.confirmed, each.missing);) {
    each.tokens_after = first_context(db, session, each.epoch);
    each.replayed = opening_of(db, session, each.epoch);
    result.compactions.push_back(each);
  }

  Rows failures =
      db.query("SELECT time, reason FROM failures WHERE session = ? ORDER BY rowid DESC LIMIT ?",
               session.row, limit.value_or(-1));
  for (FailedCompaction each; failures.next(each.time, each.reason);) {
    result.failures.push_back(each);
  }
  std::ranges::reverse(result.compactions);
  std::ranges::reverse(result.failures);
  return result;
}

void identify_compaction(Database& db, const Session& session) {
  db.run("UPDATE compactions SET key = ?, time = ? WHERE session = ? AND epoch = ?",
         session.compaction_key, session.compacted_at, session.row, session.epoch);
}

bool has_latest_summary(Database& db, const Session& session) {
  return db.find<bool>(
             "SELECT summary IS NOT NULL FROM compactions WHERE session = ? AND NOT undone"
             " ORDER BY epoch DESC",
             session.row) == true;
}

}  // namespace reprise::store
