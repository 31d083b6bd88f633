#include "daemon/store/removal.hpp"

#include <limits>
#include <string>
#include <vector>

#include "daemon/store/texts.hpp"

namespace reprise::store {
namespace {

constexpr Timestamp one_day = Timestamp{24} * 60 * 60 * 1000;

/// A spooled fact is applied as soon as a daemon runs, so this is ample.
constexpr Timestamp forgotten_kept_for = 7 * one_day;

/// Requests wait while a step runs.
constexpr std::size_t most_visited_in_a_step = 500;
constexpr std::size_t most_removed_in_a_step = 25;

std::int64_t identity_hash(const std::string& host, const std::string& id) {
  return stable_hash(host + '\0' + id);
}

std::int64_t remove(Database& db, const std::string& host, const std::string& id) {
  return db.run("DELETE FROM sessions WHERE id = ? AND host = ?", id, host);
}

void empty_log(Database& db) {
  db.run("PRAGMA wal_checkpoint(TRUNCATE)");
}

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

std::int64_t forget_session(Database& db, const SessionRef& ref, Timestamp now) {
  Transaction transaction(db);
  std::int64_t deleted = 0;
  for (const std::string& id : family_of(db, ref)) {
    deleted += remove(db, ref.host, id);
    db.run("REPLACE INTO forgotten VALUES (?, ?)", identity_hash(ref.host, id), now);
  }
  if (deleted == 0) return 0;
  transaction.commit();
  empty_log(db);
  return deleted;
}

bool forgotten_since(Database& db, const SessionRef& ref, Timestamp time) {
  return db
      .query("SELECT 1 FROM forgotten WHERE hash = ? AND time > ?", identity_hash(ref.host, ref.id),
             time)
      .next();
}

std::optional<std::int64_t> expire_sessions(
    Database& db, std::int64_t after, Timestamp now,
    const std::function<std::int64_t(std::string_view)>& idle_days) {
  Transaction transaction(db);
  const Expiry expiry = find_expired(db, after, now, idle_days);
  for (const SessionRef& ref : expiry.removed) remove(db, ref.host, ref.id);
  db.run("DELETE FROM calls WHERE session > ? AND session <= ? AND time < ?", after,
         expiry.next.value_or(std::numeric_limits<std::int64_t>::max()), now - one_day);
  db.run("DELETE FROM forgotten WHERE time < ?", now - forgotten_kept_for);
  transaction.commit();
  if (!expiry.removed.empty()) empty_log(db);
  return expiry.next;
}

bool may_have_remnants(Database& db) {
  return db.find<bool>("SELECT removed > 0 FROM totals") == true;
}

void rewrite_if_small(Database& db) {
  constexpr std::int64_t small = 8'000'000;
  const auto size = db.find<std::int64_t>(
      "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  try {
    if (size <= small && may_have_remnants(db)) rewrite(db);
  } catch (const StorageError& error) {
    if (error.damaged()) throw;
  }
}

void rewrite(Database& db) {
  db.run("VACUUM");
  empty_log(db);
  db.run("UPDATE totals SET removed = 0");
}

}  // namespace reprise::store
