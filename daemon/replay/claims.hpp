#pragma once

#include "daemon/replay/fact.hpp"
#include "daemon/replay/places.hpp"
#include "proto/claim_methods.hpp"

namespace reprise {

/// Brings a call of an MCP tool together with the session that made it.
class Claims {
 public:
  Claims(Database& db, const Places& places) : db_(db), places_(places) {}

  Receipt claim(Fact& fact, const ClaimCall::Params& params);
  FindClaimant::Result claimant(const FindClaimant::Params& params);

 private:
  Database& db_;
  const Places& places_;
};

}  // namespace reprise
