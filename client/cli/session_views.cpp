#include "client/cli/session_views.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "client/cli/format.hpp"
#include "client/cli/history_view.hpp"
#include "client/cli/skills_view.hpp"
#include "proto/json.hpp"
#include "proto/text/names.hpp"

namespace reprise {
namespace {

constexpr const char* no_sessions =
    "No sessions yet. Run `reprise connect`, then send your agent a message.";

Cell label(const char* text) {
  return {text, Tone::faint};
}

std::int64_t capacity_of(const SessionInfo& session) {
  return session.context_window.value_or(session.limit);
}

/// Hosts describe a model in their own ways.
std::string model_name(const json::value& model) {
  if (model.is_string()) return std::string(model.get_string());
  const json::string* provider = member(model, "providerID").if_string();
  const json::string* id = member(model, "modelID").if_string();
  if (provider == nullptr || id == nullptr) return serialize_json(model);
  return fmt::format("{}/{}", provider->c_str(), id->c_str());
}

std::vector<Row> state_rows(const SessionReport& report, Timestamp now) {
  const SessionInfo& session = report.session;
  Cell context = context_bar(session);
  if (const auto& tokens = session.usage.context_tokens) {
    context.text +=
        fmt::format("  {} of {} tokens{}", grouped(*tokens), grouped(capacity_of(session)),
                    session.usage.estimated ? " (estimate)" : "");
  } else {
    context.text += "  known after the next model request";
  }
  std::vector<Row> rows{
      {label("context"), context},
      {label("skills"),
       session.loaded_skills.empty() ? "none loaded" : comma_separated(session.loaded_skills)},
  };
  if (!session.absent_skills.empty()) {
    rows.push_back(
        {label("not restored"), {comma_separated(session.absent_skills), Tone::warning}});
  }

  std::string compactions = "none";
  for (const Compaction& last : std::views::reverse(report.history.compactions)) {
    if (last.undone) continue;
    compactions = fmt::format("{}, the last {}: {}", session.compactions, ago(last.time, now),
                              outcome_of(last));
    break;
  }
  rows.push_back({label("compactions"), compactions});
  if (session.compacting) rows.push_back({"", {"one is under way", Tone::warning}});
  if (const auto& failure = session.failure) {
    rows.push_back(
        {"",
         {fmt::format("one failed {}: {}", ago(failure->time, now), failure->reason), Tone::bad}});
  }
  if (session.waiting && !session.compacting)
    rows.push_back({"", {*session.waiting, Tone::warning}});
  if (session.owed > 0) {
    rows.push_back({label("owed"),
                    {counted(session.owed, "injection") + ", at the next event", Tone::warning}});
  }
  return rows;
}

}  // namespace

Cell context_bar(const SessionInfo& session) {
  return fill_bar(session.usage.context_tokens, capacity_of(session));
}

void show_status(Page& page, const GetDaemonInfo::Result& daemon,
                 std::span<const SessionReport> recent, Timestamp now) {
  page.line({fmt::format("Reprise {} is ", daemon.version),
             {"running", Tone::good},
             fmt::format(" (pid {}, up {}) with {}.", daemon.pid, duration(daemon.uptime_s),
                         counted(daemon.sessions, "session"))});
  page.table({{label("socket"), short_path(daemon.socket)},
              {label("state"), short_path(daemon.database)},
              {label("settings"), short_path(daemon.settings)}},
             2);

  for (const SessionReport& report : recent) {
    const SessionInfo& session = report.session;
    page.line();
    page.line({{session.id, Tone::strong},
               fmt::format("  {}  {}  {}", session.host, short_path(session.directory),
                           ago(session.updated, now)),
               {session.parent ? "  (child)" : "", Tone::faint}});
    page.table(state_rows(report, now), 2);
  }
  if (const std::int64_t more = daemon.sessions - std::ssize(recent); more > 0) {
    page.line();
    page.line({fmt::format("`reprise sessions` lists {} more.", grouped(more))});
  } else if (recent.empty()) {
    page.line();
    page.line({no_sessions});
  }
}

void show_continuations(Page& page, std::span<const Continuation> waiting, Timestamp now) {
  for (const Continuation& each : waiting) {
    page.line();
    page.line({{"Waiting to continue: ", Tone::warning}, fmt::format("the work of {}", each.id)});
    page.line({fmt::format("  for the next new {}session in {}, for {} more",
                           each.to ? host_title(*each.to) + " " : "", short_path(each.project),
                           duration((each.lapses - now) / 1000))});
  }
}

std::string session_in_words(const SessionInfo& session) {
  return fmt::format("the {} session {}, last active {}", host_title(session.host), session.id,
                     ago(session.updated, current_time()));
}

void show_sessions(Page& page, const ListSessions::Result& list, Timestamp now) {
  if (list.sessions.empty()) return page.line({no_sessions});
  std::vector<Row> rows{
      headings({"SESSION", "HOST", "CONTEXT", "SKILLS", "COMPACTIONS", "ACTIVE", "DIRECTORY"})};
  for (const SessionInfo& session : list.sessions) {
    rows.push_back({session.id, session.host, context_bar(session),
                    std::to_string(session.loaded_skills.size()), grouped(session.compactions),
                    ago(session.updated, now), short_path(session.directory)});
  }
  page.table(rows);
  if (list.next_cursor) page.line({"There are more; raise --limit to see them."});
}

void show_session(Page& page, const SessionReport& report, std::span<const ContextSize> timeline,
                  Timestamp now) {
  const SessionInfo& session = report.session;
  std::vector<Row> rows{{label("host"), session.host},
                        {label("directory"), short_path(session.directory)}};
  if (session.parent) rows.push_back({label("parent"), *session.parent});
  if (session.model) rows.push_back({label("model"), model_name(*session.model)});
  if (session.agent) rows.push_back({label("agent"), *session.agent});
  rows.push_back({label("set-up"), session.setup_complete ? "complete" : "at the first message"});
  rows.push_back({label("epoch"), grouped(session.epoch)});
  for (Row& row : state_rows(report, now)) rows.push_back(std::move(row));
  const Usage& usage = session.usage;
  rows.push_back(
      {label("usage"),
       fmt::format("{} tokens in ({} cached, {}%), {} out{}", grouped(usage.input_tokens),
                   grouped(usage.cached_tokens),
                   usage.cached_tokens * 100 / std::max<std::int64_t>(1, usage.input_tokens),
                   grouped(usage.output_tokens), usage.estimated ? " (estimate)" : "")});
  if (!timeline.empty()) {
    rows.push_back({label("over time"), sparkline(timeline)});
    rows.push_back(
        {"",
         {fmt::format("{} since {}, at most {} tokens; | is a compaction",
                      counted(std::ssize(timeline), "request"), ago(timeline.front().time, now),
                      grouped(std::ranges::max(timeline, {}, &ContextSize::tokens).tokens)),
          Tone::faint}});
  }
  rows.push_back({label("started"), ago(session.created, now)});
  if (session.resumed) rows.push_back({label("resumed"), ago(*session.resumed, now)});
  rows.push_back({label("active"), ago(session.updated, now)});

  page.line({{session.id, Tone::strong}});
  page.table(rows, 2);
}

}  // namespace reprise
