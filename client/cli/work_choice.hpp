// Finds the session whose work `reprise continue` is to pass on.
#pragma once

#include <string>
#include <vector>

#include "client/recall/past_sessions.hpp"

namespace reprise {

/// A few sessions of the project that `directory` is in, the likeliest first. It throws if there is
/// none.
std::vector<PastSession> sessions_with_work(Client& client, const std::string& directory);

/// Gives one that Reprise has not followed the title that it would have.
void read_title(PastSession& session);

}  // namespace reprise
