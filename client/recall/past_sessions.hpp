// The sessions that there are: those that Reprise has followed, and those that only their hosts
// have.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/lib/client.hpp"
#include "client/transcript/reader.hpp"

namespace reprise {

/// One that was not followed has only its names, its folder, its time and its record.
struct PastSession : SessionInfo {
  bool is_followed = true;
};

/// A model gets only the sessions that Reprise has followed.
enum class Seeker : std::uint8_t { user, model };

/// Of the repository that `directory` is in, with all its worktrees, or else of all. The latest
/// comes first. It leaves out `off.folders`, and what was forgotten or run with Reprise off.
std::vector<PastSession> past_sessions(Client& client, Seeker seeker,
                                       const std::optional<std::string>& directory);

/// As the user gets them for all folders, in any order. Before Reprise has stored anything, it
/// starts no daemon.
std::vector<PastSession> all_past_sessions(Client& client);

/// `session`, and those whose work it has taken over.
std::vector<PastSession> with_origins(Client& client, PastSession session);

/// "HOST:ID"
std::string full_name(const SessionInfo& session);

RecordFile record_of(const SessionInfo& session);

/// Null for a host whose records cannot be read.
const RecordFormat* record_format_of(const SessionInfo& session);

}  // namespace reprise
