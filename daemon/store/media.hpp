// Where a session is kept. One that its host does not save has all of its rows in a database in
// memory, of the same schema. A call is sent there once, by its session, so no handler or table
// can let its text reach the disk.
#pragma once

#include <cstdint>

#include "daemon/store/database.hpp"
#include "proto/fact.hpp"

namespace reprise::store {

/// In memory, the rows of sessions and pins are numbered from here, so that none is taken for one
/// on the disk.
inline constexpr std::int64_t first_row_in_memory = std::int64_t{1} << 40U;

/// Memory if `ref` says that it is unsaved. Else where it is, or its parent; else `for_new`.
Medium medium_of(Database& db, const SessionRef& ref, Medium for_new = Medium::disk);

/// For a question about all sessions.
template <class Work>
void on_each_medium(Database& db, const Work& work) {
  for (const Medium medium : {Medium::disk, Medium::memory}) {
    const Database::On on(db, medium);
    if (medium == Medium::disk || db.has_memory()) work();
  }
}

}  // namespace reprise::store
