#include "client/recall/past_sessions.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "client/transcript/rows.hpp"
#include "config/host_profile.hpp"
#include "config/repository.hpp"
#include "config/settings_reader.hpp"
#include "config/switch.hpp"

namespace reprise {
namespace {

/// By their full names.
using Sessions = std::map<std::string, PastSession>;

/// Says which folders count, and looks at each only once.
class Reach {
 public:
  Reach(const Client& client, const std::optional<std::string>& directory)
      : settings_(read_settings(client.options().paths.settings)) {
    if (directory) repository_ = repository_of(project_of(*directory));
  }

  bool count(const std::string& host, const std::string& directory) {
    const auto [known, is_new] = verdicts_.try_emplace({host, directory});
    if (!is_new || !directory.starts_with('/')) return known->second;
    const fs::path project = project_of(directory);
    const Settings& settings = settings_.for_host(host);
    return known->second = (!repository_ || repository_ == repository_of(project)) &&
                           !is_off_in(settings, directory) && !is_off_in(settings, project);
  }

  /// Settings that cannot be read may turn Reprise off in any folder.
  [[nodiscard]] bool are_in_doubt() const { return settings_.is_unreadable; }

 private:
  Configuration settings_;
  std::optional<std::string> repository_;
  std::map<std::pair<std::string, std::string>, bool> verdicts_;
};

void add_followed(Client& client, const std::optional<std::string>& project, Sessions& all) {
  constexpr std::int64_t page_size = 1000;
  ListSessions::Params next{.limit = page_size, .directory = project};
  do {  // NOLINT(*-avoid-do-while)
    ListSessions::Result page = client.call<ListSessions>(next);
    for (SessionInfo& each : page.sessions) {
      PastSession& place = all[full_name(each)];
      place = {std::move(each)};
    }
    next.cursor = std::move(page.next_cursor);
  } while (next.cursor);
}

Sessions found_on_disk(Reach& reach) {
  Sessions all;
  for (const RecordFormat* format : all_formats()) {
    if (format->find == nullptr) continue;
    const std::string host(format->host);
    for (FoundRecord& each : format->find(disk(), locate(profile_of(host).folder))) {
      if (each.id.empty() || !reach.count(host, each.directory)) continue;
      PastSession session{
          {.host = host,
           .id = std::move(each.id),
           .directory = std::move(each.directory),
           .parent = std::move(each.parent),
           .updated = each.updated ? *each.updated : last_time_in(disk(), each.path),
           .bookmark = json::object{{"transcript", each.path.string()}}},
          false};
      PastSession& known = all[full_name(session)];
      if (known.updated <= session.updated) known = std::move(session);
    }
  }
  return all;
}

/// A subagent's record goes with its parent's.
void remove_withheld(Client& client, Sessions& unfollowed) {
  ListGaps::Params asked;
  for (const auto& [name, each] : unfollowed) {
    asked.sessions.push_back({each.host, each.id});
    if (each.parent) asked.sessions.push_back({each.host, *each.parent});
  }
  std::set<std::pair<std::string, std::string>> withheld;
  for (const RecordGap& gap : client.call<ListGaps>(asked).gaps) withheld.emplace(gap.host, gap.id);
  std::erase_if(unfollowed, [&](const auto& named) {
    const PastSession& each = named.second;
    return withheld.contains({each.host, each.id}) ||
           withheld.contains({each.host, each.parent.value_or("")});
  });
}

void add_unfollowed(Client& client, Reach& reach, Sessions& all) {
  Sessions found = found_on_disk(reach);
  for (auto& [name, followed] : all) {
    const auto same = found.extract(name);
    // It may have gone on without its hooks, or have been read long after its end.
    if (same) followed.updated = same.mapped().updated;
  }
  remove_withheld(client, found);
  all.merge(found);
}

}  // namespace

std::vector<PastSession> past_sessions(Client& client, Seeker seeker,
                                       const std::optional<std::string>& directory) {
  Sessions all;
  if (!directory) add_followed(client, std::nullopt, all);
  if (directory) {
    for (const std::string& each : worktrees_of(project_of(*directory)))
      add_followed(client, each, all);
  }
  Reach reach(client, directory);
  if (seeker == Seeker::user && !reach.are_in_doubt()) add_unfollowed(client, reach, all);
  std::vector<PastSession> sessions;
  for (auto& [name, each] : all) {
    if (reach.count(each.host, each.directory)) sessions.push_back(std::move(each));
  }
  std::ranges::stable_sort(sessions, std::greater(), &PastSession::updated);
  return sessions;
}

std::vector<PastSession> with_origins(Client& client, PastSession session) {
  constexpr std::size_t longest_chain = 10;
  std::vector<PastSession> all{std::move(session)};
  while (all.back().is_followed && all.size() < longest_chain) {
    const auto origin = client.call<GetHistory>({{all.back().host, all.back().id}, 0}).continued;
    if (!origin) break;
    auto list = client.call<ListSessions>({.host = origin->host, .id = origin->id}).sessions;
    if (list.empty()) break;  // It has been forgotten.
    all.push_back({std::move(list.front())});
  }
  return all;
}

std::string full_name(const SessionInfo& session) {
  return session.host + ":" + session.id;
}

RecordFile record_of(const SessionInfo& session) {
  const json::value cursor = session.bookmark.value_or(json::object());
  return {disk(), text_of(member(cursor, "transcript")), locate(profile_of(session.host).folder),
          session.id, session.parent ? session.id.substr(session.id.rfind('/') + 1) : ""};
}

const RecordFormat* record_format_of(const SessionInfo& session) {
  const auto formats = all_formats();
  const auto found = std::ranges::find(formats, session.host, &RecordFormat::host);
  return found != formats.end() ? *found : nullptr;
}

}  // namespace reprise
