#include "client/cli/session_views.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "base/text/names.hpp"
#include "client/cli/format.hpp"
#include "client/cli/history_view.hpp"
#include "client/cli/skills_view.hpp"
#include "proto/json.hpp"

namespace reprise {
namespace {

Cell label(const char* text) {
  return {text, Tone::faint};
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
    const std::int64_t capacity = capacity_of(session);
    context.text += fmt::format("  {}{} tokens{}", grouped(*tokens),
                                capacity > 0 ? " of " + grouped(capacity) : "",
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
                              outcome_of(last, session.host));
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
    rows.push_back(
        {label("waiting"),
         {counted(session.owed, "text") + " for the model's next request", Tone::warning}});
  }
  return rows;
}

std::string figures_of(const SessionInfo& session) {
  const auto& tokens = session.usage.context_tokens;
  std::string text = tokens ? ", " + fill_in_words(*tokens, capacity_of(session)) : "";
  if (session.compactions > 0) text += ", " + counted(session.compactions, "compaction");
  return text;
}

void show_subagent(Page& page, const SessionInfo& session, const std::string& id, Timestamp now) {
  page.line({fmt::format("  + {}  {}, {}{}", id, subject_of(session), ago(session.updated, now),
                         figures_of(session))});
}

}  // namespace

void show_heading(Page& page, const SessionInfo& session, const std::string& id, Timestamp now,
                  const std::string& figures) {
  constexpr std::size_t width = 78;
  const std::string subject = clipped(subject_of(session), width - std::min(width / 2, id.size()));
  page.line({{id, Tone::strong}, subject.empty() ? "" : "  " + subject});
  page.line({fmt::format("  {} in {}, {}{}", host_title(session.host), place_of(session),
                         ago(session.updated, now), figures)});
}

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
    if (report.is_below) {
      show_subagent(page, session, report.short_id, now);
      continue;
    }
    page.line();
    show_heading(page, session, report.short_id, now);
    page.table(state_rows(report, now), 2);
  }
  if (const std::int64_t more = daemon.sessions - std::ssize(recent); more > 0) {
    page.line();
    page.line({fmt::format("`reprise sessions` lists {} more.", grouped(more))});
  }
}

void show_hosts(Page& page, std::span<const HostState> hosts, bool has_sessions) {
  std::vector<std::string> connected;
  std::vector<std::string> others;
  for (const HostState& each : hosts)
    (each.is_connected ? connected : others).emplace_back(each.profile->title);
  if (hosts.empty() && has_sessions) return;
  page.line();
  if (!connected.empty())
    page.line({{"Connected: ", Tone::good}, comma_separated(connected) + "."});
  if (!others.empty())
    page.line({fmt::format("Not connected: {}. `reprise connect` sets that up.",
                           comma_separated(others))});
  for (const HostState& each : hosts) {
    for (const auto& [what, remedy] : each.obstacles)
      page.line({{fmt::format("{}: {}. ", each.profile->title, what), Tone::bad}, remedy});
  }
  if (has_sessions) return;
  if (connected.empty())
    return page.line({"No sessions yet. Run `reprise connect`, then send your agent a message."});
  page.line({"No sessions yet. Start your agent anew, and work as you always do."});
  page.line({"After its next compaction, it shows one line about what Reprise has restored."});
  page.line({"Meanwhile, `reprise audit` shows what your past compactions dropped."});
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
  const std::string name = session.title ? fmt::format("\"{}\"", *session.title) : session.id;
  return fmt::format("the {} session {}, last active {}", host_title(session.host), name,
                     ago(session.updated, current_time()));
}

void show_sessions(Page& page, std::span<const NamedSession> sessions, Timestamp now) {
  if (sessions.empty())
    return page.line({"No sessions yet. `reprise` shows which agents are connected."});
  for (const auto& [session, id, is_below] : sessions) {
    if (is_below) {
      show_subagent(page, session, id, now);
    } else {
      show_heading(page, session, id, now, figures_of(session));
    }
  }
}

void show_session(Page& page, const SessionReport& report, std::span<const ContextSize> timeline,
                  Timestamp now) {
  const SessionInfo& session = report.session;
  std::vector<Row> rows{{label("host"), host_title(session.host)},
                        {label("directory"), place_of(session)}};
  if (session.title) rows.push_back({label("began with"), *session.title});
  if (session.parent) rows.push_back({label("parent"), *session.parent});
  if (session.model) rows.push_back({label("model"), model_name(*session.model)});
  if (session.agent) rows.push_back({label("agent"), *session.agent});
  rows.push_back({label("set-up"), session.setup_complete ? "complete" : "at the first message"});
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
