// Brings the daemon up to date with a session's record, without a hook of its host.
#pragma once

#include "client/recall/past_sessions.hpp"

namespace reprise {

/// A turn that ends in an error, such as a rate limit, may run no hook. A session that Reprise has
/// not followed is stored from now on.
void catch_up_with(Client& client, const PastSession& session);

/// The same for what its host keeps beside the record.
void report_unrecorded(Client& client, const SessionInfo& session);

}  // namespace reprise
