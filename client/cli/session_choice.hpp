#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/lib/client.hpp"
#include "client/recall/past_sessions.hpp"

namespace reprise {

/// Whether this runs in the shell that an agent gives its model, and so with the model's authority.
bool is_in_agents_shell();

/// Throws there.
void require_user(std::string_view command);

/// The session of that agent, if there is one. Throws if Reprise does not know it.
std::optional<SessionInfo> own_session(Client& client, const std::string& directory);

/// The session whose id is `id` or begins with it; `HOST:ID` tells two hosts' apart. Without an id,
/// that of the agent in whose shell this runs, else the latest one in `directory`, else in its
/// project. An agent gets no session of another project than its own. Throws with what to do
/// instead.
SessionInfo choose_session(Client& client, const std::optional<std::string>& id,
                           const std::string& directory);

/// The same for an id, whoever asks.
SessionInfo session_named(Client& client, const std::string& id);

/// As `choose_session`, but the user may also mean one that only its host has.
PastSession choose_past_session(Client& client, const std::optional<std::string>& id,
                                const std::string& directory);

/// The one whose id is `id` or begins with it.
PastSession named_among(std::vector<PastSession> sessions, const std::string& id);

/// Of the one worktree that `directory` is in, without subagents, latest first. Throws if none is.
std::vector<PastSession> sessions_in_project(Client& client, const std::string& directory);

inline SessionRef ref_of(const SessionInfo& session) {
  return {session.host, session.id};
}

}  // namespace reprise
