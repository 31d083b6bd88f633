#include "daemon/store/claims.hpp"

namespace reprise::store {

void add_claim(Database& db, const Session& session, const ClaimCall::Params& claim,
               Timestamp now) {
  db.run("INSERT INTO claims VALUES (?, ?, ?, ?)", session.row, claim.claim, claim.key, now);
}

void release_claims(Database& db, const Session& session, const std::optional<std::string>& claim) {
  db.run("DELETE FROM claims WHERE session = ? AND claim = coalesce(?, claim)", session.row, claim);
}

std::optional<SessionRef> take_claim(Database& db, const FindClaimant::Params& call,
                                     const std::string& project, Timestamp now) {
  // The user may take a while over the host's permission prompt.
  constexpr Timestamp claim_lasts = Timestamp{30} * 60 * 1000;
  db.run("DELETE FROM claims WHERE time < ?", now - claim_lasts);
  std::int64_t row = 0;
  SessionRef session;
  if (!db.query(
             "SELECT claims.rowid, host, sessions.id FROM claims CROSS JOIN sessions ON row = "
             "session"
             " WHERE claim = ?1 AND host <> '' ORDER BY (SELECT count(*) FROM json_each(?2)"
             " WHERE value IN (claims.id, sessions.id)) DESC, project = ?3 DESC, claims.rowid DESC",
             call.claim, call.hints.value_or(std::vector<std::string>()), project)
           .next(row, session.host, session.id)) {
    return std::nullopt;
  }
  db.run("DELETE FROM claims WHERE rowid = ?", row);
  return session;
}

}  // namespace reprise::store
