#include "daemon/store/withdrawals.hpp"

#include <array>
#include <cstdint>
#include <utility>

#include "daemon/store/texts.hpp"
#include "proto/session_facts.hpp"

namespace reprise::store {
namespace {

/// Each makes a session's rows name another text.
constexpr auto text_references = std::to_array<Sql>({
    "UPDATE injections SET text = ?3 WHERE session = ?1 AND text = ?2",
    "UPDATE compactions SET summary = ?3 WHERE session = ?1 AND summary = ?2",
    "UPDATE skills SET body = ?3 WHERE session = ?1 AND body = ?2",
    "UPDATE memories SET listed = ?3 WHERE session = ?1 AND listed = ?2",
    "UPDATE checkpoints SET listed = ?3 WHERE session = ?1 AND listed = ?2",
});

constexpr auto mention_erasers = std::to_array<Sql>({
    "UPDATE sessions SET failure = NULL WHERE row = ?1 AND holds(failure, ?2)",
    "UPDATE sessions SET notice = NULL WHERE row = ?1 AND ?2 IS NOT NULL",
    "UPDATE sessions SET branch = NULL WHERE row = ?1 AND holds(branch, ?2)",
    "DELETE FROM failures WHERE session = ?1 AND holds(reason, ?2)",
    "DELETE FROM calls WHERE session = ?1 AND holds(answer, ?2)",
    "DELETE FROM checkpoints WHERE session = ?1 AND holds(checkpoint, ?2)",
    "UPDATE compactions SET omitted = '[]', missing = '[]'"
    " WHERE session = ?1 AND holds(omitted || missing, ?2)",
    "UPDATE injections SET name = '[...]', path = NULL WHERE session = ?1"
    " AND holds(name, ?2)"
    " AND name NOT IN (SELECT name FROM pins WHERE session = ?1 OR session IS NULL)",
    "UPDATE injections SET path = NULL WHERE session = ?1"
    " AND holds(path, ?2) AND path NOT IN (SELECT path FROM skills WHERE session = ?1)",
});

}  // namespace

std::vector<SessionRef> linked_sessions(Database& db, const SessionRef& ref) {
  Rows rows = db.query(R"sql(
    WITH links (host, id, source_host, source_id) AS (
      SELECT host, id, host, key FROM sessions CROSS JOIN keys ON session = row AND method = ?3
      UNION ALL SELECT host, id, origin ->> 'host', origin ->> 'id'
        FROM threads JOIN sessions ON row = session WHERE origin IS NOT NULL)
    SELECT host, id FROM links WHERE source_host = ?1 AND source_id = ?2
    UNION SELECT source_host, source_id FROM links WHERE host = ?1 AND id = ?2
    UNION SELECT host, id FROM sessions WHERE parent = ?2 AND +host = ?1)sql",
                       ref.host, ref.id, ReportForked::method);
  std::vector<SessionRef> linked;
  for (SessionRef each; rows.next(each.host, each.id);) linked.push_back(each);
  return linked;
}

void rewrite_texts(Database& db, const Session& session,
                   const std::function<std::string(const std::string&, bool)>& change) {
  Rows rows = db.query(R"sql(
    SELECT text, text IN (
        SELECT text FROM injections WHERE session = ?1
          AND kind IN ('plan', 'words', 'task', 'continuation', 'handoff')
        UNION SELECT summary FROM compactions WHERE session = ?1 AND summary IS NOT NULL)
      FROM text_users WHERE session = ?1 AND text NOT IN (
        SELECT text FROM injections WHERE session = ?1 AND kind = 'pins'
          AND name IN (SELECT name FROM pins WHERE session = ?1 OR session IS NULL)))sql",
                       session.row);
  std::vector<std::pair<std::int64_t, bool>> all;
  for (std::pair<std::int64_t, bool> each; rows.next(each.first, each.second);) all.push_back(each);
  for (const auto& [row, of_thread] : all) {
    const std::string text =
        db.find<std::string>("SELECT text FROM texts WHERE row = ?", row).value_or("");
    const std::string changed = change(text, of_thread);
    if (changed == text) continue;
    const std::int64_t new_row = intern(db, session, changed);
    for (const Sql update : text_references) db.run(update, session.row, row, new_row);
    db.run("DELETE FROM text_users WHERE session = ? AND text = ?", session.row, row);
  }
}

void rewrite_earlier_tasks(Database& db, const Session& session,
                           const std::function<Task(Task)>& change) {
  std::vector<std::pair<Timestamp, Task>> all;
  Rows rows = db.query("SELECT until, task FROM earlier_tasks WHERE session = ?", session.row);
  for (std::pair<Timestamp, Task> each; rows.next(each.first, each.second);) all.push_back(each);
  for (auto& [until, task] : all) {
    db.run("UPDATE earlier_tasks SET task = ? WHERE session = ? AND until = ?",
           change(std::move(task)), session.row, until);
  }
}

void clear_mentions(Database& db, const Session& session, std::string_view text) {
  for (const Sql eraser : mention_erasers) db.run(eraser, session.row, text);
}

}  // namespace reprise::store
