// The calls of MCP tools that hooks have claimed for their sessions.
#pragma once

#include <optional>
#include <string>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"
#include "proto/claim_methods.hpp"

namespace reprise::store {

void add_claim(Database& db, const Session& session, const ClaimCall::Params& claim, Timestamp now);

/// Without a `claim`, all of the session's.
void release_claims(Database& db, const Session& session, const std::optional<std::string>& claim);

/// Removes the claim that fits best, and returns its session: one that the hints name, else one in
/// `project`, else the latest.
std::optional<SessionRef> take_claim(Database& db, const FindClaimant::Params& call,
                                     const std::string& project,
                                     const std::vector<std::string>& worktrees, Timestamp now);

}  // namespace reprise::store
