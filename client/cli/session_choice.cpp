#include "client/cli/session_choice.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/text/names.hpp"
#include "client/cli/format.hpp"
#include "config/repository.hpp"

namespace reprise {
namespace {

constexpr std::int64_t most_named = 5;

struct NoSuchSession : std::runtime_error {
  explicit NoSuchSession(const std::string& id)
      : std::runtime_error(
            fmt::format("no session's id begins with \"{}\"; see `reprise sessions`", id)) {}
};

std::runtime_error ambiguity(const std::string& id, const std::vector<std::string>& names,
                             bool has_more) {
  return std::runtime_error(fmt::format("\"{}\" is ambiguous; it could be {}{}", id,
                                        comma_separated(names), has_more ? " or others" : ""));
}

SessionInfo latest_in(Client& client, const std::string& directory,
                      const std::optional<std::string>& host) {
  const auto list =
      client.call<ListSessions>({.host = host, .directory = directory, .children = false});
  if (list.sessions.empty()) {
    throw std::runtime_error(fmt::format("no {}session in {}; name one from `reprise sessions`",
                                         host ? host_title(*host) + " " : "",
                                         short_path(directory)));
  }
  const auto here = std::ranges::find(list.sessions, directory, &SessionInfo::directory);
  return here != list.sessions.end() ? *here : list.sessions.front();
}

/// A subagent may know itself by only the part of its id that follows its parent's.
std::optional<SessionInfo> known_to_itself_as(Client& client, const std::string& host,
                                              const std::string& id) {
  for (const auto& exact : {std::optional(id), std::optional<std::string>()}) {
    for (SessionInfo& each : client.call<ListSessions>({.host = host, .id = exact}).sessions) {
      if (each.id == id || each.id.ends_with("/" + id)) return std::move(each);
    }
  }
  return std::nullopt;
}

/// Without the subagents of those that match too.
ListSessions::Result matching(Client& client, const std::optional<std::string>& host,
                              const std::string& id) {
  auto exact = client.call<ListSessions>({.limit = most_named, .host = host, .id = id});
  if (!exact.sessions.empty()) return exact;
  auto parents = client.call<ListSessions>(
      {.limit = most_named, .host = host, .id_prefix = id, .children = false});
  if (!parents.sessions.empty()) return parents;
  auto children = client.call<ListSessions>({.limit = most_named, .host = host, .id_prefix = id});
  const std::size_t slash = id.rfind('/');
  if (!children.sessions.empty() || slash == 0 || slash == std::string::npos) return children;
  // As `reprise sessions` prints it, with the parent's id shortened.
  parents = matching(client, host, id.substr(0, slash));
  if (parents.sessions.size() != 1) return children;
  const SessionInfo& parent = parents.sessions.front();
  return client.call<ListSessions>(
      {.limit = most_named, .host = parent.host, .id_prefix = parent.id + id.substr(slash)});
}

}  // namespace

bool is_in_agents_shell() {
  return std::ranges::any_of(all_profiles(), [](const HostProfile* host) {
    return environment(std::string(host->session_variable).c_str()) ||
           environment(std::string(host->shell_mark).c_str());
  });
}

void require_user(std::string_view command) {
  if (!is_in_agents_shell()) return;
  throw std::runtime_error(fmt::format(
      "this is an agent's shell, and `reprise {}` is only for the user, in a terminal of their own",
      command));
}

/// An agent inside another's shell has the variables of both, and has been active later.
std::optional<SessionInfo> own_session(Client& client, const std::string& directory) {
  std::vector<SessionInfo> found;
  std::optional<std::string> trouble;
  for (const HostProfile* host : all_profiles()) {
    const std::string name(host->name);
    if (const auto id = environment(std::string(host->session_variable).c_str())) {
      if (auto session = known_to_itself_as(client, name, *id)) {
        found.push_back(std::move(*session));
      } else {
        trouble = fmt::format(
            "this is the shell of the {} session {}, which Reprise does not know; see `reprise "
            "doctor`",
            host->title, *id);
      }
    } else if (environment(std::string(host->shell_mark).c_str())) {
      try {
        found.push_back(latest_in(client, directory, name));
      } catch (const Unavailable&) {
        throw;
      } catch (const std::runtime_error& error) {
        trouble = error.what();
      }
    }
  }
  if (!found.empty()) return std::ranges::max(found, {}, &SessionInfo::updated);
  if (trouble) throw std::runtime_error(*trouble);
  return std::nullopt;
}

SessionInfo choose_session(Client& client, const std::optional<std::string>& id,
                           const std::string& directory) {
  std::optional<SessionInfo> own = own_session(client, directory);
  if (!id) return own ? std::move(*own) : latest_in(client, directory, std::nullopt);
  SessionInfo named = session_named(client, *id);
  if (!own) return named;
  const ListSessions::Params here{.host = named.host, .directory = own->directory, .id = named.id};
  if (client.call<ListSessions>(here).sessions.empty()) {
    throw std::runtime_error(fmt::format(
        "{} is a session of another project, which an agent's shell does not reach; the "
        "user can run this in a terminal",
        named.id));
  }
  return named;
}

SessionInfo session_named(Client& client, const std::string& id) {
  if (id.empty()) throw std::runtime_error("the session id is empty");

  ListSessions::Result list = matching(client, std::nullopt, id);
  if (const std::size_t colon = id.find(':'); list.sessions.empty() && colon < id.size() - 1) {
    list = matching(client, id.substr(0, colon), id.substr(colon + 1));
  }
  if (list.sessions.size() == 1) return list.sessions.front();
  if (list.sessions.empty()) throw NoSuchSession(id);
  std::vector<std::string> names;
  names.reserve(list.sessions.size());
  for (const SessionInfo& session : list.sessions) names.push_back(full_name(session));
  throw ambiguity(id, names, list.next_cursor.has_value());
}

std::vector<PastSession> sessions_in_project(Client& client, const std::string& directory) {
  std::vector<PastSession> all = past_sessions(client, Seeker::user, directory);
  std::erase_if(all, [project = project_of(directory)](const PastSession& each) {
    return each.parent || project_of(each.directory) != project;
  });
  if (!all.empty()) return all;
  throw std::runtime_error(
      fmt::format("no session in {}; name one from `reprise sessions`", short_path(directory)));
}

PastSession choose_past_session(Client& client, const std::optional<std::string>& id,
                                const std::string& directory) {
  if (is_in_agents_shell()) return {choose_session(client, id, directory)};
  if (!id) {
    const std::vector<PastSession> all = sessions_in_project(client, directory);
    const auto here = std::ranges::find(all, directory, &PastSession::directory);
    return here != all.end() ? *here : all.front();
  }
  try {
    return {session_named(client, *id)};
  } catch (const NoSuchSession&) {
    return named_among(past_sessions(client, Seeker::user, std::nullopt), *id);
  }
}

PastSession named_among(std::vector<PastSession> sessions, const std::string& id) {
  if (id.empty()) throw std::runtime_error("the session id is empty");
  if (const auto exact = std::ranges::find(sessions, id, &PastSession::id);
      std::ranges::count(sessions, id, &PastSession::id) == 1)
    return *exact;
  std::erase_if(sessions, [&id](const PastSession& each) {
    const bool is_named = each.id.starts_with(id) ||
                          (id.starts_with(each.host + ':') && full_name(each).starts_with(id));
    return !is_named || (each.parent && id.find('/') == std::string::npos);
  });
  if (sessions.empty()) throw NoSuchSession(id);
  if (sessions.size() == 1) return sessions.front();
  std::vector<std::string> names;
  for (const PastSession& each : sessions) {
    if (std::ssize(names) < most_named) names.push_back(full_name(each));
  }
  throw ambiguity(id, names, std::ssize(sessions) > most_named);
}

}  // namespace reprise
