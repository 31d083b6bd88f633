#include "client/cli/watch.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/core.h>

#include "base/os/screen.hpp"
#include "base/text/names.hpp"
#include "client/cli/format.hpp"
#include "client/cli/history_view.hpp"
#include "client/cli/session_choice.hpp"
#include "client/cli/session_views.hpp"
#include "client/lib/client.hpp"

namespace reprise {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t most_sessions_watched = 100;
constexpr std::size_t latest_shown = 5;

struct Overview {
  std::vector<NamedSession> sessions;
  std::multimap<Timestamp, Row, std::greater<>> compactions;
};

std::string project_name(const SessionInfo& session) {
  return clipped(fs::path(session.directory).filename(), 12);
}

Overview fetch_overview(Client& client) {
  const auto sessions = client.call<ListSessions>({.limit = most_sessions_watched}).sessions;
  Overview overview{.sessions = in_families(client, sessions)};
  for (const SessionInfo& session : sessions) {
    // No session that was last active before these can have a later one.
    if (overview.compactions.size() >= latest_shown &&
        session.updated < std::next(overview.compactions.begin(), latest_shown - 1)->first)
      break;
    if (session.compactions == 0 && !session.failure) continue;
    const GetHistory::Result history = client.call<GetHistory>({ref_of(session), latest_shown});
    const auto add = [&](Timestamp time, const Cell& outcome) {
      overview.compactions.emplace(
          time, Row{clipped(host_title(session.host), 11), project_name(session), outcome});
    };
    for (const Compaction& each : history.compactions) {
      if (!each.undone) add(each.time, outcome_of(each, session.host));
    }
    for (const FailedCompaction& each : history.failures)
      add(each.time, {"failed: " + each.reason, Tone::bad});
  }
  return overview;
}

void show_overview(Page& page, const Overview& overview, std::size_t height) {
  const Timestamp now = current_time();
  if (overview.sessions.empty())
    return page.line({"No sessions yet. Send a connected agent a message."});
  const std::size_t latest = std::min({latest_shown, overview.compactions.size(), height / 4});
  const std::size_t others = 3 + (latest > 0 ? latest + 2 : 0);

  std::vector<Row> rows{headings({"HOST", "PROJECT", "CONTEXT", "ACTIVE", "SKILLS"})};
  for (const auto& [session, id, is_below] : overview.sessions) {
    const bool has_second_line = !is_below && (session.branch || !subject_of(session).empty());
    if (rows.size() + others + (has_second_line ? 1 : 0) > height) break;
    rows.push_back(
        {clipped(is_below ? "+ " + session.agent.value_or("subagent") : host_title(session.host),
                 12),
         project_name(session), context_bar(session),
         session.compacting ? Cell("compacting", Tone::warning) : Cell(ago(session.updated, now)),
         comma_separated(session.loaded_skills)});
    if (has_second_line)
      rows.push_back({{fmt::format("  {}{}", session.branch ? "on " + *session.branch + "  " : "",
                                   subject_of(session)),
                       Tone::faint}});
  }
  page.table(rows, 0, true);
  if (latest == 0) return;

  rows.clear();
  for (const auto& [time, row] : overview.compactions) {
    if (rows.size() == latest) break;
    rows.push_back(row);
    rows.back().insert(rows.back().begin(), ago(time, now));
  }
  page.line();
  page.line({{"LATEST COMPACTIONS", Tone::faint}});
  page.table(rows, 0, true);
}

}  // namespace

void watch_sessions() {
  const Screen screen;
  std::optional<Connection> events;
  Overview overview;
  // It starts a daemon once, and does not undo a `reprise stop`.
  for (bool autostart = ClientOptions().autostart;; autostart = false) {
    std::string trouble;
    try {
      Client client({.autostart = autostart, .timeout = 1s, .payload_timeout = 1s});
      const bool is_new = !events;
      if (!events) events = client.subscribe();
      const std::optional<bool> changed = events->discard_input();
      if (!changed) throw Unavailable("it has stopped");
      if (*changed || is_new) overview = fetch_overview(client);
    } catch (const RpcError& error) {
      events.reset();
      trouble = error.what();
    } catch (const Unavailable&) {
      events.reset();
      trouble = "waiting for the daemon";
    }

    Page page = Page::for_stdout();
    page.line({{"Reprise  ", Tone::strong},
               trouble.empty() ? Cell("live", Tone::good) : Cell(trouble, Tone::bad),
               {"  q quits", Tone::faint}});
    page.line();
    show_overview(page, overview, Screen::rows());
    Screen::draw(page.text());
    // The first wait lets a burst of events become one redraw.
    if (!Screen::wait(-1, 100ms) || !Screen::wait(events ? events->descriptor() : -1, 900ms))
      return;
  }
}

}  // namespace reprise
