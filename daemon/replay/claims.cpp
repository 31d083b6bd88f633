#include "daemon/replay/claims.hpp"

#include "daemon/replay/refusals.hpp"
#include "daemon/store/claims.hpp"

namespace reprise {

Receipt Claims::claim(Fact& fact, const ClaimCall::Params& params) {
  if (params.release == true) {
    store::release_claims(db_, fact.session, params.claim);
  } else if (!fact.repeat) {
    store::add_claim(db_, fact.session, params, fact.time);
  }
  return fact.receipt();
}

FindClaimant::Result Claims::claimant(const FindClaimant::Params& params) {
  const std::string directory = normal_directory("directory", params.directory);
  return {store::take_claim(db_, params, places_.project_at(directory),
                            places_.worktrees_around(directory), current_time())};
}

}  // namespace reprise
