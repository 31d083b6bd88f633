#include "daemon/store/media.hpp"

#include <optional>
#include <string>

#include "daemon/store/schema.hpp"

namespace reprise::store {
namespace {

bool is_on(Database& db, Medium medium, const std::string& host,
           const std::optional<std::string>& id) {
  const Database::On on(db, medium);
  return db.query("SELECT 1 FROM sessions WHERE id = ? AND host = ?", id, host).next();
}

Medium prepared_memory(Database& db) {
  if (db.has_memory()) return Medium::memory;
  db.add_memory();
  const Database::On on(db, Medium::memory);
  db.script("PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY");
  migrate(db);
  db.run("INSERT INTO sqlite_sequence VALUES ('pins', ?)", first_row_in_memory);
  return Medium::memory;
}

}  // namespace

Medium medium_of(Database& db, const SessionRef& ref, Medium for_new) {
  if (ref.unsaved == true) return prepared_memory(db);
  if (for_new == Medium::disk && !db.has_memory()) return Medium::disk;
  if (is_on(db, Medium::disk, ref.host, ref.id)) return Medium::disk;
  if (for_new == Medium::memory) return prepared_memory(db);
  const bool is_in_memory = is_on(db, Medium::memory, ref.host, ref.id) ||
                            is_on(db, Medium::memory, ref.host, ref.parent);
  return is_in_memory ? Medium::memory : Medium::disk;
}

}  // namespace reprise::store
