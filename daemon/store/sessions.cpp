#include "daemon/store/sessions.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "daemon/store/media.hpp"

namespace reprise::store {
namespace {

/// The hosts, ids and recencies of some sessions, latest first, by the index that suits `filter`.
Rows candidates(Database& db, const SessionFilter& filter, std::int64_t before) {
  if (const auto& start = filter.id ? filter.id : filter.id_prefix) {
    // No UTF-8 has the byte FF. The plus signs keep SQLite from walking the index on recency.
    return db.query(
        "SELECT host, id, recency FROM sessions WHERE id BETWEEN ? AND ? AND +recency < ?"
        " ORDER BY +recency DESC",
        *start, filter.id ? *start : *start + '\xFF', before);
  }
  if (filter.project) {
    return db.query(
        "SELECT host, id, recency FROM sessions WHERE project = ? AND recency < ? ORDER BY 3 DESC",
        filter.project, before);
  }
  if (filter.host) {
    return db.query(
        "SELECT host, id, recency FROM sessions WHERE host = ? AND recency < ? ORDER BY 3 DESC",
        filter.host, before);
  }
  return db.query("SELECT host, id, recency FROM sessions WHERE recency < ? ORDER BY 3 DESC",
                  before);
}

bool passes(const Session& session, const SessionFilter& filter) {
  return !session.host.empty() &&  // It is being erased.
         session.host == filter.host.value_or(session.host) &&
         session.project == filter.project.value_or(session.project) &&
         session.id.starts_with(filter.id_prefix.value_or("")) &&
         (filter.children || !session.parent);
}

}  // namespace

std::optional<Session> find_session(Database& db, const SessionRef& ref) {
  Session s{.host = ref.host, .id = ref.id};
  Rows rows = db.query(
      "SELECT row, directory, project, parent, model, agent, context_window, superpowers,"
      " denied_skills, listed_skills, setup_complete, epoch, compaction_key, compacting_since,"
      " moved_on, context_tokens, input_tokens, output_tokens, cached_tokens,"
      " created, updated, resumed, bookmark, asked_to_compact, failure, failures_in_a_row,"
      " estimated, trusted, setup, compacted_at, turn_has_activity, recall_tool, compacts_at,"
      " has_begun, branch, attended, notice"
      " FROM sessions WHERE id = ? AND host = ?",
      ref.id, ref.host);
  if (!rows.next(s.row, s.directory, s.project, s.parent, s.model, s.agent, s.context_window,
                 s.superpowers, s.denied_skills, s.listed_skills, s.setup_complete, s.epoch,
                 s.compaction_key, s.compacting_since, s.active_since_compaction,
                 s.usage.context_tokens, s.usage.input_tokens, s.usage.output_tokens,
                 s.usage.cached_tokens, s.created, s.updated, s.resumed, s.bookmark,
                 s.asked_to_compact, s.failure, s.failures_in_a_row, s.usage.estimated, s.trusted,
                 s.setup, s.compacted_at, s.turn_has_activity, s.recall_tool, s.compacts_at,
                 s.has_begun, s.branch, s.attended, s.notice)) {
    return std::nullopt;
  }
  return s;
}

Session create_session(Database& db, const SessionRef& ref, Timestamp now) {
  db.run(
      "INSERT INTO sessions (host, id, created, updated, recency, row)"
      " VALUES (?1, ?2, ?3, ?3, (SELECT coalesce(max(recency), 0) + 1 FROM sessions),"
      " (SELECT coalesce(max(row), ?4) + 1 FROM sessions))",
      ref.host, ref.id, now, db.medium() == Medium::memory ? first_row_in_memory : 0);
  return {.row = db.last_row(), .host = ref.host, .id = ref.id, .created = now, .updated = now};
}

void save_session(Database& db, const Session& session) {
  const Session& s = session;
  db.run(
      "UPDATE sessions SET directory = ?, model = ?, agent = ?, context_window = ?,"
      " superpowers = ?, denied_skills = ?, listed_skills = ?, setup_complete = ?, epoch = ?,"
      " compaction_key = ?, compacting_since = ?, moved_on = ?, context_tokens = ?,"
      " input_tokens = ?, output_tokens = ?, cached_tokens = ?, updated = ?, resumed = ?,"
      " bookmark = ?, asked_to_compact = ?, failure = ?, failures_in_a_row = ?, estimated = ?,"
      " trusted = ?, setup = ?, compacted_at = ?, turn_has_activity = ?, recall_tool = ?,"
      " compacts_at = ?, has_begun = ?, branch = ?, attended = ?, notice = ? WHERE row = ?",
      s.directory, s.model, s.agent, s.context_window, s.superpowers, s.denied_skills,
      s.listed_skills, s.setup_complete, s.epoch, s.compaction_key, s.compacting_since,
      s.active_since_compaction, s.usage.context_tokens, s.usage.input_tokens,
      s.usage.output_tokens, s.usage.cached_tokens, s.updated, s.resumed, s.bookmark,
      s.asked_to_compact, s.failure, s.failures_in_a_row, s.usage.estimated, s.trusted, s.setup,
      s.compacted_at, s.turn_has_activity, s.recall_tool, s.compacts_at, s.has_begun, s.branch,
      s.attended, s.notice, s.row);
  // Apart, because assigning an indexed column rewrites its index pages even with the same value.
  const auto is_indexed = db.find<bool>(
      "SELECT row = ? AND project = ? AND parent IS ? FROM sessions ORDER BY recency DESC LIMIT 1",
      s.row, s.project, s.parent);
  if (is_indexed == true) return;
  db.run(
      "UPDATE sessions SET project = ?, parent = ?,"
      " recency = (SELECT max(recency) + 1 FROM sessions) WHERE row = ?",
      s.project, s.parent, s.row);
}

std::int64_t count_sessions(Database& db) {
  std::int64_t count = 0;
  on_each_medium(db, [&] {
    count += db.find<std::int64_t>(
                   "SELECT sessions - (SELECT count(*) FROM sessions WHERE host = '') FROM totals")
                 .value_or(0);
  });
  return count;
}

bool is_known_project(Database& db, const std::string& folder) {
  const Database::On disk(db, Medium::disk);
  return db
      .query(
          "SELECT 1 FROM sessions WHERE project = ?1"
          " UNION ALL SELECT 1 FROM pins WHERE project = ?1",
          folder)
      .next();
}

bool is_trusted(Database& db, const std::string& project, const std::optional<std::string>& host) {
  std::pair<Timestamp, bool> latest{0, true};
  on_each_medium(db, [&] {
    std::pair<Timestamp, bool> here = latest;
    db.query(
          "SELECT updated, trusted FROM (SELECT updated, trusted, host, recency FROM sessions"
          " WHERE project = ?1 ORDER BY recency DESC LIMIT 50)"
          " WHERE coalesce(host = ?2, host <> 'mcp') ORDER BY recency DESC",
          project, host)
        .next(here.first, here.second);
    latest = std::max(latest, here);
  });
  return latest.second;
}

SessionPage list_sessions(Database& db, const SessionFilter& filter,
                          std::optional<std::int64_t> after, std::int64_t limit) {
  Rows rows = candidates(db, filter, after.value_or(std::numeric_limits<std::int64_t>::max()));
  SessionPage page;
  SessionRef ref;
  for (std::int64_t recency = 0; rows.next(ref.host, ref.id, recency);) {
    std::optional<Session> session = find_session(db, ref);
    if (!session || !passes(*session, filter)) continue;
    if (std::ssize(page.sessions) == limit) return page;
    page.sessions.push_back(std::move(*session));
    page.next = recency;
  }
  page.next.reset();
  return page;
}

}  // namespace reprise::store
