#pragma once

#include <optional>
#include <string>

#include "client/lib/client.hpp"

namespace reprise {

/// The session whose id is `id` or begins with it; `HOST:ID` tells two hosts' apart. Without an id,
/// that of the agent in whose shell this runs, else the latest one in `directory`, else in its
/// project. Throws with what to do instead.
SessionInfo choose_session(Client& client, const std::optional<std::string>& id,
                           const std::string& directory);

inline SessionRef ref_of(const SessionInfo& session) {
  return {session.host, session.id};
}

}  // namespace reprise
