// How a person tells sessions apart.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/lib/client.hpp"

namespace reprise {

struct NamedSession {
  SessionInfo info;
  std::string short_id;   ///< Any command takes it.
  bool is_below = false;  ///< It is a subagent, and stands below its parent.
};

/// In their order, but with each subagent after its parent, which is fetched if it is not there.
std::vector<NamedSession> in_families(Client& client, std::span<const SessionInfo> sessions);

/// The user's opening words, or the kind of subagent. May be empty.
std::string subject_of(const SessionInfo& session);

/// "~/work/api on main"
std::string place_of(const SessionInfo& session);

}  // namespace reprise
