#include "daemon/store/gaps.hpp"

#include "daemon/store/texts.hpp"

namespace reprise::store {

std::int64_t identity_hash(const SessionRef& ref) {
  return stable_hash(ref.host + '\0' + ref.id);
}

std::optional<Gap> find_gap(Database& db, const SessionRef& ref) {
  const Database::On disk(db, Medium::disk);
  Gap gap;
  Rows rows = db.query("SELECT until, stage FROM gaps WHERE hash = ?", identity_hash(ref));
  return rows.next(gap.until, gap.stage) ? std::optional(gap) : std::nullopt;
}

void extend_gap(Database& db, const SessionRef& ref, Gap gap) {
  const Database::On disk(db, Medium::disk);
  db.run(
      "INSERT INTO gaps VALUES (?1, ?2, ?3)"
      " ON CONFLICT DO UPDATE SET until = ?2, stage = ?3 WHERE until <= ?2",
      identity_hash(ref), gap.until, gap.stage);
}

}  // namespace reprise::store
