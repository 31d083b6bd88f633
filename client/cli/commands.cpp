#include "client/cli/commands.hpp"

#include <algorithm>
#include <iostream>
#include <iterator>
#include <set>

#include <fmt/core.h>

#include "base/text/lists.hpp"
#include "base/text/tokens.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/doctor.hpp"
#include "client/cli/format.hpp"
#include "client/cli/history_view.hpp"
#include "client/cli/session_choice.hpp"
#include "client/cli/session_views.hpp"
#include "client/cli/skills_view.hpp"
#include "client/cli/watch.hpp"
#include "client/lib/client.hpp"
#include "client/lib/handoff.hpp"
#include "client/mcp/server.hpp"
#include "config/host_profile.hpp"
#include "config/settings_reader.hpp"
#include "config/switch.hpp"
#include "config/text_file.hpp"
#include "proto/continuation_methods.hpp"

namespace reprise::command {
namespace {

constexpr std::int64_t sessions_in_status = 5;

/// With its last compaction only, unless `limit` says otherwise.
SessionReport report_on(Client& client, const SessionInfo& session,
                        std::optional<std::int64_t> limit = 1) {
  return {session, client.call<GetHistory>({ref_of(session), limit})};
}

/// The daemon's own, and those with the skills and pins of this directory and of the sessions
/// shown.
std::vector<Problem> gather_problems(Client& client, const GetDaemonInfo::Result& daemon,
                                     const std::vector<SessionInfo>& sessions) {
  std::set<std::string> directories{working_directory()};
  for (const SessionInfo& session : sessions) directories.insert(session.directory);
  std::vector<Problem> problems = daemon.problems;
  for (const std::string& directory : directories) {
    std::vector<Problem> found = client
                                     .call<ListSkills>({.directory = directory,
                                                        .setup = setup_from(environment),
                                                        .trusted = true,
                                                        .limit = 0})
                                     .problems;
    for (const PinInfo& pin :
         client.call<ListPins>({.directory = directory, .with_global = true}).pins) {
      if (pin.problem) found.push_back({pin.file.value_or(""), "pinned, but " + *pin.problem});
    }
    for (const Problem& problem : found) add_once(problems, problem);
  }
  return problems;
}

}  // namespace

void status(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  const GetDaemonInfo::Result daemon = client.call<GetDaemonInfo>();
  const auto sessions = client.call<ListSessions>({.limit = sessions_in_status}).sessions;
  const std::vector<Problem> problems = gather_problems(client, daemon, sessions);
  const std::vector<Continuation> waiting = client.call<ListContinuations>().continuations;
  if (arguments.json) {
    return write_json(page, json::object{{"daemon", encode(daemon)},
                                         {"continuations", encode(waiting)},
                                         {"sessions", encode(sessions)},
                                         {"problems", encode(problems)}});
  }
  std::vector<SessionReport> recent;
  for (const auto& [session, id, is_below] : in_families(client, sessions))
    recent.push_back({session, report_on(client, session).history, id, is_below});
  show_status(page, daemon, recent, current_time());
  show_continuations(page, waiting, current_time());
  show_problems(page, problems);
}

void sessions(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  ListSessions::Params params{.host = arguments.host};
  if (arguments.here) params.directory = working_directory();
  ListSessions::Result all;
  do {
    params.limit = arguments.limit - std::ssize(all.sessions);
    ListSessions::Result part = client.call<ListSessions>(params);
    std::ranges::move(part.sessions, std::back_inserter(all.sessions));
    params.cursor = all.next_cursor = part.next_cursor;
  } while (params.cursor && std::ssize(all.sessions) < arguments.limit);

  if (arguments.json) return write_json(page, encode(all));
  if (all.sessions.empty() && (arguments.host || arguments.here)) {
    return page.line({"No such sessions. `reprise sessions` alone lists them all."});
  }
  show_sessions(page, in_families(client, all.sessions), current_time());
  if (all.next_cursor) page.line({"There are more; raise --limit to see them."});
}

void show(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  const SessionInfo session = chosen_session(client, arguments);
  if (arguments.json) return write_json(page, encode(session));
  show_session(page, report_on(client, session),
               client.call<GetTimeline>({ref_of(session)}).requests, current_time());
}

void history(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  SessionReport report = report_on(client, chosen_session(client, arguments), std::nullopt);
  std::vector<Compaction>& compactions = report.history.compactions;
  std::optional<std::int64_t> epoch = arguments.epoch;
  const std::vector<Compaction> all = compactions;
  if (const std::optional<std::int64_t> number = arguments.compaction) {
    if (*number < 1 || *number > std::ssize(all))
      throw std::runtime_error(
          fmt::format("there is no compaction {}; the session has had {}", *number, all.size()));
    epoch = all[static_cast<std::size_t>(*number - 1)].epoch;
  }
  if (epoch) {
    std::erase_if(compactions, [&](const Compaction& each) { return each.epoch != epoch; });
    report.history.failures.clear();
    if (compactions.empty())
      throw std::runtime_error(fmt::format("no compaction began epoch {}", *epoch));
  }
  if (arguments.summary) {
    std::erase_if(compactions, [](const Compaction& each) { return !each.summary; });
    if (compactions.empty())
      throw std::runtime_error("no summary is stored; see `reprise history`");
    const std::string summary = compactions.back().summary.value_or("");
    return arguments.json ? write_json(page, json::value(summary)) : page.block(summary);
  }
  if (arguments.json) return write_json(page, encode(report.history));
  const auto first = compactions.empty()
                         ? all.begin()
                         : std::ranges::find(all, compactions.front().epoch, &Compaction::epoch);
  show_heading(page, report.session, report.session.id, current_time());
  show_history(page, report.session.host, report.history, 1 + (first - all.begin()),
               current_time());
}

void preview(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  const SessionInfo session = chosen_session(client, arguments);
  const Replay replay = client.call<PreviewReplay>({ref_of(session)});
  if (arguments.json) return write_json(page, encode(replay));
  show_replay(page, replay, session.host);
}

void audit(Page& page, const Arguments& arguments) {
  const Audit found = audit_record(arguments.file.value_or(""));
  if (arguments.json) return write_json(page, encode(found));
  show_audit(page, found);
}

void compact(Page& page, const Arguments& arguments) {
  if (inside_summarizer()) throw std::runtime_error("COMPACTION_UNDERWAY is set");
  Client client = patient_client();
  const SessionInfo session = chosen_session(client, arguments);
  const std::string text = standard_input();
  client.call<ReportCompacting>({ref_of(session)});
  Handoff handoff(client, ref_of(session),
                  fmt::format("asked-{}-{}", session.epoch, current_time()));
  const Replay replay = handoff.by_summarizer(
      client.call<GetSummarizer>({session.host}),
      {.text = text, .tokens = session.usage.context_tokens.value_or(estimate_tokens(text))});
  if (arguments.json) return write_json(page, encode(replay));
  for (const Injection& injection : replay.injections) page.block(injection.text + "\n\n");
}

void skills(Page& page, const Arguments& arguments) {
  const auto list = patient_client().call<ListSkills>({.directory = working_directory(),
                                                       .query = arguments.query,
                                                       .host = arguments.host,
                                                       .setup = setup_from(environment),
                                                       .trusted = true});
  if (arguments.json) return write_json(page, encode(list));
  show_skills(page, list, arguments.query, arguments.warnings);
}

void unload(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  const SessionInfo session = chosen_session(client, arguments);
  const Receipt receipt = client.call<UnloadSkill>({ref_of(session), arguments.skill});
  if (arguments.json) return write_json(page, encode(receipt));
  page.line({fmt::format("{} will no longer be restored in {}.", arguments.skill, session.id)});
}

void watch(Page& /*page*/, const Arguments& /*arguments*/) {
  watch_sessions();
}

void mcp(Page& /*page*/, const Arguments& arguments) {
  const std::string host = arguments.host.value_or("");
  const Configuration configuration = read_settings(ClientOptions().paths.settings);
  std::error_code gone;
  serve_mcp(host, is_switched_off(environment, profile_of(host)) ||
                      is_off_in(configuration.for_host(host), fs::current_path(gone)));
}

void connect(Page& page, const Arguments& arguments) {
  connect_hosts(page, arguments.connect);
}

void disconnect(Page& page, const Arguments& arguments) {
  disconnect_hosts(page, arguments.connect);
}

void doctor(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  const std::vector<Finding> findings = examine(client);
  const auto problems = std::ranges::count(findings, Verdict::problem, &Finding::verdict);
  if (arguments.json) {
    write_json(page, json::object{{"ok", problems == 0}, {"findings", encode(findings)}});
  } else {
    show_findings(page, findings);
  }
  page.flush();
  if (problems > 0) throw std::runtime_error(counted(problems, "problem") + " found");
}

void call(Page& page, const Arguments& arguments) {
  require_user("call");
  const json::value params =
      parse_json(arguments.params == "-" ? standard_input() : arguments.params);
  try {
    write_json(page, patient_client().call(arguments.method, params));
  } catch (const RpcError& error) {
    throw RpcError(error.code(),
                   fmt::format("error {}: {}", static_cast<int>(error.code()), error.what()),
                   error.suggestions());
  }
}

void stop(Page& page, const Arguments& arguments) {
  const bool stopped = patient_client().stop_daemon();
  if (arguments.json) return write_json(page, json::object{{"stopped", stopped}});
  page.line({stopped ? "Stopped the daemon." : "The daemon is not running."});
}

}  // namespace reprise::command
