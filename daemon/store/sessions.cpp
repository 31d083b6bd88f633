#include "daemon/store/sessions.hpp"

#include <limits>

namespace reprise::store {
namespace {

Session load_session(Database& db, std::int64_t row) {
  Session s{.row = row};
  db.query(
        "SELECT host, id, directory, project, parent, model, agent, context_window, superpowers,"
        " denied_skills, listed_skills, setup_complete, epoch, compaction_key, compacting_since,"
        " moved_on, context_tokens, input_tokens, output_tokens, cached_tokens, created, updated,"
        " resumed, bookmark, asked_to_compact, failure, failures_in_a_row, estimated, trusted"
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

/// The rows and recencies of some sessions, latest first, by the index that suits `filter` best.
Rows candidates(Database& db, const SessionFilter& filter, std::int64_t before) {
  if (const auto& start = filter.id ? filter.id : filter.id_prefix) {
    // No UTF-8 has the byte FF. The plus signs keep SQLite from walking the index on recency.
    return db.query(
        "SELECT row, recency FROM sessions WHERE id BETWEEN ? AND ? AND +recency < ?"
        " ORDER BY +recency DESC",
        *start, filter.id ? *start : *start + '\xFF', before);
  }
  if (filter.project) {
    return db.query(
        "SELECT row, recency FROM sessions WHERE project = ? AND recency < ? ORDER BY recency DESC",
        filter.project, before);
  }
  if (filter.host) {
    return db.query(
        "SELECT row, recency FROM sessions WHERE host = ? AND recency < ? ORDER BY recency DESC",
        filter.host, before);
  }
  return db.query("SELECT row, recency FROM sessions WHERE recency < ? ORDER BY recency DESC", before);
}

bool passes(const Session& session, const SessionFilter& filter) {
  return session.host == filter.host.value_or(session.host) &&
         session.project == filter.project.value_or(session.project) &&
         session.id.starts_with(filter.id_prefix.value_or("")) && (filter.children || !session.parent);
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
      " superpowers = ?, denied_skills = ?, listed_skills = ?, setup_complete = ?, epoch = ?,"
      " compaction_key = ?, compacting_since = ?, moved_on = ?, context_tokens = ?, input_tokens = ?,"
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
  return db.find<std::int64_t>("SELECT sessions FROM totals").value_or(0);
}

SessionPage list_sessions(Database& db, const SessionFilter& filter,
                          std::optional<std::int64_t> after, std::int64_t limit) {
  Rows rows = candidates(db, filter, after.value_or(std::numeric_limits<std::int64_t>::max()));
  SessionPage page;
  for (std::int64_t row = 0, recency = 0; rows.next(row, recency);) {
    Session session = load_session(db, row);
    if (!passes(session, filter)) continue;
    if (std::ssize(page.sessions) == limit) return page;
    page.sessions.push_back(std::move(session));
    page.next = recency;
  }
  page.next.reset();
  return page;
}

}  // namespace reprise::store
