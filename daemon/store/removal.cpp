#include "daemon/store/removal.hpp"

#include <array>
#include <limits>
#include <string>
#include <vector>

#include "daemon/store/gaps.hpp"

namespace reprise::store {
namespace {

constexpr Timestamp one_day = Timestamp{24} * 60 * 60 * 1000;

/// A spooled fact is applied as soon as a daemon runs, so this is ample.
constexpr Timestamp forgotten_kept_for = 7 * one_day;

/// Requests wait while a step runs.
constexpr std::size_t most_visited_in_a_step = 500;
constexpr std::size_t most_removed_in_a_step = 25;

bool hide(Database& db, const std::string& host, const std::string& id) {
  return db.run(
             "UPDATE sessions SET host = '', id = row, project = '', parent = NULL WHERE id = ? "
             "AND host = ?",
             id, host) > 0;
}

/// Each removes some rows of a table that grows with its session.
constexpr auto row_erasers = std::to_array<Sql>({
    "DELETE FROM calls WHERE session = ?1 AND call IN"
    " (SELECT call FROM calls WHERE session = ?1 LIMIT 50)",
    "DELETE FROM marks WHERE session = ?1 AND hash IN"
    " (SELECT hash FROM marks WHERE session = ?1 LIMIT 500)",
    "DELETE FROM keys WHERE session = ?1 AND (method, key) IN"
    " (SELECT method, key FROM keys WHERE session = ?1 LIMIT 50)",
    "DELETE FROM usage WHERE (session, auxiliary, epoch, number) IN"
    " (SELECT session, auxiliary, epoch, number FROM usage WHERE session = ?1 LIMIT 50)",
    "DELETE FROM injections WHERE row IN (SELECT row FROM injections WHERE session = ?1 LIMIT 50)",
    "DELETE FROM compactions WHERE rowid IN"
    " (SELECT rowid FROM compactions WHERE session = ?1 LIMIT 50)",
});

/// Erases a text, some rows, or else the session itself. Returns about how many bytes that writes.
std::int64_t erase_piece(Database& db, std::int64_t session) {
  constexpr std::int64_t page = 2048;
  std::int64_t text = 0;
  std::int64_t size = 0;
  if (db.query("SELECT text_users.text, length(CAST(texts.text AS BLOB)) FROM text_users"
               " JOIN texts ON row = text_users.text WHERE session = ? LIMIT 1",
               session)
          .next(text, size)) {
    db.run("DELETE FROM text_users WHERE session = ? AND text = ?", session, text);
    return size + (3 * page);
  }
  for (const Sql eraser : row_erasers) {
    if (const std::int64_t rows = db.run(eraser, session); rows > 0) return rows * page;
  }
  db.run("DELETE FROM sessions WHERE row = ?", session);
  return 16 * page;
}

std::optional<std::int64_t> a_hidden_session(Database& db) {
  return db.find<std::int64_t>("SELECT row FROM sessions WHERE host = '' LIMIT 1");
}

struct Expiry {
  std::vector<SessionRef> removed;
  std::optional<std::int64_t> next;
};

Expiry find_expired(Database& db, std::int64_t after, Timestamp now,
                    const std::function<std::int64_t(std::string_view)>& idle_days) {
  Rows rows =
      db.query("SELECT row, host, id, updated FROM sessions WHERE row > ? ORDER BY row", after);
  Expiry expiry;
  SessionRef ref;
  Timestamp updated = 0;
  for (std::size_t visited = 1; rows.next(after, ref.host, ref.id, updated); ++visited) {
    if (now - updated > idle_days(ref.host) * one_day) expiry.removed.push_back(ref);
    if (visited == most_visited_in_a_step || expiry.removed.size() == most_removed_in_a_step) {
      expiry.next = after;
      break;
    }
  }
  return expiry;
}

}  // namespace

std::vector<std::string> family_of(Database& db, const SessionRef& ref) {
  Rows family = db.query(
      "WITH RECURSIVE family (id) AS (SELECT ?2 UNION"
      "  SELECT sessions.id FROM sessions JOIN family ON parent = family.id WHERE +host = ?1)"
      " SELECT id FROM family",
      ref.host, ref.id);
  std::vector<std::string> ids;
  for (std::string id; family.next(id);) ids.push_back(id);
  return ids;
}

std::int64_t hide_family(Database& db, const SessionRef& ref) {
  std::int64_t hidden = 0;
  for (const std::string& id : family_of(db, ref)) hidden += hide(db, ref.host, id) ? 1 : 0;
  return hidden;
}

std::int64_t forget_session(Database& db, const SessionRef& ref, Timestamp now) {
  Transaction transaction(db);
  const std::vector<std::string> family = family_of(db, ref);
  const std::int64_t hidden = hide_family(db, ref);
  if (hidden == 0) return 0;
  for (const std::string& id : family) {
    db.run("REPLACE INTO forgotten VALUES (?, ?)", identity_hash({ref.host, id}), now);
    extend_gap(db, {ref.host, id}, {.until = now});
  }
  transaction.commit();
  return hidden;
}

bool forgotten_since(Database& db, const SessionRef& ref, Timestamp time) {
  return db.query("SELECT 1 FROM forgotten WHERE hash = ? AND time > ?", identity_hash(ref), time)
      .next();
}

void erase_from_memory(Database& db, Timestamp now) {
  constexpr std::int64_t most_kept = 200;
  if (!db.has_memory()) return;
  const Database::On memory(db, Medium::memory);
  db.run(
      "DELETE FROM sessions WHERE host = '' OR updated < ?"
      " OR row IN (SELECT row FROM sessions ORDER BY recency DESC LIMIT -1 OFFSET ?)",
      now - one_day, most_kept);
}

std::optional<std::int64_t> expire_sessions(
    Database& db, std::int64_t after, Timestamp now,
    const std::function<std::int64_t(std::string_view)>& idle_days) {
  Transaction transaction(db);
  const Expiry expiry = find_expired(db, after, now, idle_days);
  for (const SessionRef& ref : expiry.removed) hide(db, ref.host, ref.id);
  db.run("DELETE FROM calls WHERE session > ? AND session <= ? AND time < ?", after,
         expiry.next.value_or(std::numeric_limits<std::int64_t>::max()), now - one_day);
  db.run("DELETE FROM forgotten WHERE time < ?", now - forgotten_kept_for);
  transaction.commit();
  return expiry.next;
}

bool has_hidden_sessions(Database& db) {
  return a_hidden_session(db).has_value();
}

void erase_some(Database& db) {
  constexpr std::int64_t bytes_in_a_step = 700'000;
  Transaction transaction(db);
  for (std::int64_t bytes = 0; bytes < bytes_in_a_step;) {
    const std::optional<std::int64_t> session = a_hidden_session(db);
    if (!session) break;
    bytes += erase_piece(db, *session);
  }
  transaction.commit();
}

void flush_log(Database& db) {
  db.run("PRAGMA wal_checkpoint(PASSIVE)");
}

void empty_log(Database& db) {
  db.run("PRAGMA wal_checkpoint(TRUNCATE)");
}

void note_removal(Database& db) {
  db.run("UPDATE totals SET removed = removed + 1");
}

bool may_have_remnants(Database& db) {
  return db.find<bool>("SELECT removed > 0 FROM totals") == true;
}

std::optional<std::string> rewrite_if_small(Database& db) {
  constexpr std::int64_t small = 4'000'000;
  const auto size = db.find<std::int64_t>(
      "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  try {
    if (size <= small && may_have_remnants(db)) rewrite(db);
  } catch (const StorageError& error) {
    if (error.damaged()) throw;
    return error.cause();
  }
  return std::nullopt;
}

void rewrite(Database& db) {
  db.run("VACUUM");
  empty_log(db);
  db.run("UPDATE totals SET removed = 0");
}

std::vector<Timestamp> retention_days(Database& db) {
  return db.find<std::vector<Timestamp>>("SELECT days FROM totals")
      .value_or(std::vector<Timestamp>());
}

void save_retention_days(Database& db, const std::vector<Timestamp>& days) {
  db.run("UPDATE totals SET days = ?", days);
}

}  // namespace reprise::store
