#include "daemon/store/sessions.hpp"

#include <limits>

#include "daemon/store/texts.hpp"

namespace reprise::store {
namespace {

/// A spooled fact is applied as soon as a daemon runs, so this is ample.
constexpr Timestamp forgotten_kept_for = Timestamp{7} * 24 * 60 * 60 * 1000;

std::int64_t identity_hash(const std::string& host, const std::string& id) {
  return stable_hash(host + '\0' + id);
}

Session load_session(Database& db, std::int64_t row) {
  Session s{.row = row};
  db.query(
        "SELECT host, id, directory, project, parent, model, agent, context_window, superpowers,"
        " denied_skills, listed_skills, setup_complete, epoch, compaction_key, compacting_since, "
        "moved_on,"
        " context_tokens, input_tokens, output_tokens, cached_tokens, created, updated, resumed,"
        " bookmark, asked_to_compact, failure, failures_in_a_row, estimated, trusted"
        " FROM sessions WHERE row = ?",
        row)
      .next(s.host, s.id, s.directory, s.project, s.parent, s.model, s.agent, s.context_window,
            s.superpowers, s.denied_skills, s.listed_skills, s.setup_complete, s.epoch,
            s.compaction_key, s.compacting_since, s.moved_on, s.usage.context_tokens,
            s.usage.input_tokens, s.usage.output_tokens, s.usage.cached_tokens, s.created,
            s.updated, s.resumed, s.bookmark, s.asked_to_compact, s.failure, s.failures_in_a_row,
            s.usage.estimated, s.trusted);
  return s;
}

}  // namespace

std::optional<Session> find_session(Database& db, const SessionRef& ref) {
  const auto row =
      db.find<std::int64_t>("SELECT row FROM sessions WHERE id = ? AND host = ?", ref.id, ref.host);
  if (!row) return std::nullopt;
  return load_session(db, *row);
}

Session create_session(Database& db, const SessionRef& ref, Timestamp now) {
  db.run(
      "INSERT INTO sessions (host, id, created, updated, recency)"
      " VALUES (?1, ?2, ?3, ?3, (SELECT coalesce(max(recency), 0) + 1 FROM sessions))",
      ref.host, ref.id, now);
  return load_session(db, db.last_row());
}

void save_session(Database& db, const Session& session) {
  const Session& s = session;
  db.run(
      "UPDATE sessions SET directory = ?, model = ?, agent = ?, context_window = ?,"
      " superpowers = ?, denied_skills = ?, listed_skills = ?, setup_complete = ?, epoch = ?, "
      "compaction_key = ?,"
      " compacting_since = ?, moved_on = ?, context_tokens = ?, input_tokens = ?,"
      " output_tokens = ?, cached_tokens = ?, updated = ?, resumed = ?, bookmark = ?,"
      " asked_to_compact = ?, failure = ?, failures_in_a_row = ?, estimated = ?,"
      " trusted = ? WHERE row = ?",
      s.directory, s.model, s.agent, s.context_window, s.superpowers, s.denied_skills,
      s.listed_skills, s.setup_complete, s.epoch, s.compaction_key, s.compacting_since, s.moved_on,
      s.usage.context_tokens, s.usage.input_tokens, s.usage.output_tokens, s.usage.cached_tokens,
      s.updated, s.resumed, s.bookmark, s.asked_to_compact, s.failure, s.failures_in_a_row,
      s.usage.estimated, s.trusted, s.row);
  // Apart, because assigning an indexed column rewrites its index pages even with the same value.
  db.run(
      "UPDATE sessions SET project = ?1, parent = ?2,"
      " recency = (SELECT max(recency) + 1 FROM sessions) WHERE row = ?3"
      " AND (project <> ?1 OR parent IS NOT ?2 OR recency < (SELECT max(recency) FROM sessions))",
      s.project, s.parent, s.row);
}

std::int64_t count_sessions(Database& db) {
  return db.find<std::int64_t>("SELECT count(*) FROM sessions").value_or(0);
}

SessionPage list_sessions(Database& db, const SessionFilter& filter,
                          std::optional<std::int64_t> after, std::int64_t limit) {
  Rows rows = db.query(
      "SELECT row, recency FROM sessions WHERE recency < ?1 AND (?2 IS NULL OR host = ?2)"
      " AND (?3 IS NULL OR project = ?3) AND (?4 IS NULL OR id = ?4)"
      " AND (?5 IS NULL OR substr(id, 1, length(?5)) = ?5) AND (?6 OR parent IS NULL)"
      " ORDER BY recency DESC",
      after.value_or(std::numeric_limits<std::int64_t>::max()), filter.host, filter.project,
      filter.id, filter.id_prefix, filter.children);
  SessionPage page;
  std::int64_t row = 0;
  std::int64_t recency = 0;
  while (std::ssize(page.sessions) < limit) {
    if (!rows.next(row, recency)) return page;
    page.sessions.push_back(load_session(db, row));
  }
  if (rows.next()) page.next = recency;
  return page;
}

std::int64_t forget_session(Database& db, const SessionRef& ref, Timestamp now) {
  Transaction transaction(db);
  std::vector<std::string> ids;
  {
    Rows family = db.query(
        "WITH RECURSIVE family (id) AS (SELECT ?2 UNION"
        "  SELECT sessions.id FROM sessions JOIN family ON parent = family.id WHERE host = ?1)"
        " SELECT id FROM family",
        ref.host, ref.id);
    for (std::string id; family.next(id);) ids.push_back(id);
  }
  std::int64_t deleted = 0;
  for (const std::string& id : ids) {
    deleted += db.run("DELETE FROM sessions WHERE id = ? AND host = ?", id, ref.host);
    db.run("REPLACE INTO forgotten VALUES (?, ?)", identity_hash(ref.host, id), now);
  }
  if (deleted == 0) return 0;
  db.run("DELETE FROM forgotten WHERE time < ?", now - forgotten_kept_for);
  transaction.commit();
  db.run("PRAGMA wal_checkpoint(TRUNCATE)");
  return deleted;
}

bool forgotten_since(Database& db, const SessionRef& ref, Timestamp time) {
  return db
      .query("SELECT 1 FROM forgotten WHERE hash = ? AND time > ?", identity_hash(ref.host, ref.id),
             time)
      .next();
}

}  // namespace reprise::store
