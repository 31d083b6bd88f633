#include "daemon/store/claims.hpp"

#include <tuple>

#include "daemon/store/media.hpp"

namespace reprise::store {

void add_claim(Database& db, const Session& session, const ClaimCall::Params& claim,
               Timestamp now) {
  db.run("INSERT INTO claims VALUES (?, ?, ?, ?)", session.row, claim.claim, claim.key, now);
}

void release_claims(Database& db, const Session& session, const std::optional<std::string>& claim) {
  db.run("DELETE FROM claims WHERE session = ? AND claim = coalesce(?, claim)", session.row, claim);
}

std::optional<SessionRef> take_claim(Database& db, const FindClaimant::Params& call,
                                     const std::string& project,
                                     const std::vector<std::string>& worktrees, Timestamp now) {
  // The user may take a while over the host's permission prompt.
  constexpr Timestamp claim_lasts = Timestamp{30} * 60 * 1000;
  struct Candidate {
    std::tuple<std::int64_t, bool, Timestamp> fit;
    Medium medium = Medium::disk;
    std::int64_t row = 0;
    SessionRef session;
  };
  std::optional<Candidate> best;
  on_each_medium(db, [&] {
    db.run("DELETE FROM claims WHERE time < ?", now - claim_lasts);
    Candidate each{.medium = db.medium()};
    auto& [hints, is_in_project, time] = each.fit;
    Rows rows = db.query(
        "SELECT (SELECT count(*) FROM json_each(?2) WHERE value IN (claims.id, sessions.id)),"
        " project = ?3, time, claims.rowid, host, sessions.id"
        " FROM claims CROSS JOIN sessions ON row = session WHERE claim = ?1 AND host <> ''"
        " AND (project IN (SELECT value FROM json_each(?4))"
        " OR claims.id IN (SELECT value FROM json_each(?2)))"
        " ORDER BY 1 DESC, 2 DESC, 4 DESC",
        call.claim, call.hints.value_or(std::vector<std::string>()), project, worktrees);
    if (rows.next(hints, is_in_project, time, each.row, each.session.host, each.session.id) &&
        (!best || each.fit > best->fit))
      best = std::move(each);
  });
  if (!best) return std::nullopt;
  const Database::On on(db, best->medium);
  db.run("DELETE FROM claims WHERE rowid = ?", best->row);
  return best->session;
}

}  // namespace reprise::store
