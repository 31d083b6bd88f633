#include "client/cli/session_names.hpp"

#include <algorithm>

#include "base/text/utf8.hpp"
#include "client/cli/format.hpp"

namespace reprise {
namespace {

/// Ids that begin with the time differ within this many characters.
constexpr std::size_t shortest_id = 18;

std::string shortened(const std::string& id, std::span<const SessionInfo> all) {
  if (id.size() < shortest_id + 8 || id.starts_with('/')) return id;
  std::size_t length = shortest_id;
  for (const SessionInfo& other : all) {
    if (other.id == id || other.id.starts_with(id + "/")) continue;
    const auto same = std::ranges::mismatch(id, other.id).in1 - id.begin();
    length = std::max(length, static_cast<std::size_t>(same) + 1);
  }
  return id.substr(0, boundary_after(id, length));
}

bool is_parent(const SessionInfo& parent, const SessionInfo& child) {
  return parent.host == child.host && parent.id == child.parent;
}

/// The furthest ancestor among `all`. Clients could report a circle.
const SessionInfo* root_of(const SessionInfo* session, std::span<const SessionInfo> all) {
  const SessionInfo* root = session;
  for (std::size_t steps = 0; steps < all.size(); ++steps) {
    const auto parent =
        std::ranges::find_if(all, [&](const SessionInfo& it) { return is_parent(it, *root); });
    if (parent == all.end()) return root;
    root = &*parent;
  }
  return session;
}

std::vector<SessionInfo> with_parents(Client& client, std::span<const SessionInfo> sessions) {
  std::vector<SessionInfo> all(sessions.begin(), sessions.end());
  for (const SessionInfo& child : sessions) {
    if (!child.parent ||
        std::ranges::any_of(all, [&](const SessionInfo& it) { return is_parent(it, child); }))
      continue;
    for (SessionInfo& parent :
         client.call<ListSessions>({.host = child.host, .id = child.parent}).sessions)
      all.push_back(std::move(parent));
  }
  return all;
}

}  // namespace

std::vector<NamedSession> in_families(Client& client, std::span<const SessionInfo> sessions) {
  const std::vector<SessionInfo> all = with_parents(client, sessions);
  std::vector<const SessionInfo*> roots;
  roots.reserve(all.size());
  for (const SessionInfo& each : all) roots.push_back(root_of(&each, all));

  std::vector<NamedSession> named;
  for (auto root = roots.begin(); root != roots.end(); ++root) {
    if (std::find(roots.begin(), root, *root) != root) continue;
    const SessionInfo& parent = **root;
    const std::string parent_id = shortened(parent.id, all);
    named.push_back({parent, parent_id});
    for (std::size_t at = 0; const SessionInfo& each : all) {
      if (roots[at++] != &parent || &each == &parent) continue;
      const bool extends = each.id.starts_with(parent.id + "/");
      named.push_back({each,
                       extends ? parent_id + each.id.substr(parent.id.size(), 1 + shortest_id)
                               : shortened(each.id, all),
                       true});
    }
  }
  return named;
}

std::string subject_of(const SessionInfo& session) {
  if (!session.parent) return session.title.value_or("");
  return session.agent ? "subagent " + *session.agent : "subagent";
}

std::string place_of(const SessionInfo& session) {
  return short_path(session.directory) + (session.branch ? " on " + *session.branch : "");
}

}  // namespace reprise
