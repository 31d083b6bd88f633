#include "client/cli/session_choice.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "client/cli/format.hpp"
#include "proto/text/names.hpp"

namespace reprise {
namespace {

constexpr std::int64_t most_named = 5;

SessionInfo latest_in(Client& client, const std::string& directory) {
  const auto list = client.call<ListSessions>({.directory = directory, .children = false});
  if (list.sessions.empty()) {
    throw std::runtime_error(
        fmt::format("no session in {}; name one from `reprise sessions`", short_path(directory)));
  }
  const auto here = std::ranges::find(list.sessions, directory, &SessionInfo::directory);
  return here != list.sessions.end() ? *here : list.sessions.front();
}

ListSessions::Result matching(Client& client, const std::optional<std::string>& host,
                              const std::string& id) {
  auto exact = client.call<ListSessions>({.limit = most_named, .host = host, .id = id});
  if (!exact.sessions.empty()) return exact;
  return client.call<ListSessions>({.limit = most_named, .host = host, .id_prefix = id});
}

}  // namespace

SessionInfo choose_session(Client& client, const std::optional<std::string>& id,
                           const std::string& directory) {
  if (!id) return latest_in(client, directory);
  if (id->empty()) throw std::runtime_error("the session id is empty");

  ListSessions::Result list = matching(client, std::nullopt, *id);
  if (const std::size_t colon = id->find(':'); list.sessions.empty() && colon < id->size() - 1) {
    list = matching(client, id->substr(0, colon), id->substr(colon + 1));
  }
  if (list.sessions.size() == 1) return list.sessions.front();
  if (list.sessions.empty()) {
    throw std::runtime_error(
        fmt::format("no session's id begins with \"{}\"; see `reprise sessions`", *id));
  }
  std::vector<std::string> names;
  names.reserve(list.sessions.size());
  for (const SessionInfo& session : list.sessions) names.push_back(session.host + ":" + session.id);
  throw std::runtime_error(fmt::format("\"{}\" is ambiguous; it could be {}{}", *id,
                                       comma_separated(names),
                                       list.next_cursor ? " or others" : ""));
}

}  // namespace reprise
