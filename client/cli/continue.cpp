// `reprise continue`.
#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "base/os/process.hpp"
#include "base/os/terminal.hpp"
#include "base/text/lines.hpp"
#include "client/cli/catch_up.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/format.hpp"
#include "client/cli/host_choice.hpp"
#include "client/cli/questions.hpp"
#include "client/cli/session_views.hpp"
#include "client/cli/work_choice.hpp"
#include "client/hook/adapter.hpp"
#include "client/hook/hook_input.hpp"
#include "config/settings_reader.hpp"
#include "proto/continuation_methods.hpp"

namespace reprise::command {
namespace {

PastSession picked_from(Page& page, const std::vector<PastSession>& sessions) {
  std::vector<Row> rows;
  rows.reserve(sessions.size());
  for (const PastSession& each : sessions) {
    rows.push_back({{std::to_string(rows.size() + 1), Tone::strong},
                    host_title(each.host),
                    {ago(each.updated, current_time()), Tone::faint},
                    each.title.value_or(each.id)});
  }
  page.table(rows, 2, true);
  const std::optional<std::string> answer = ask(page, "Which work is to go on? [1]");
  const std::int64_t number = answer == "" ? 1 : parse_count(answer.value_or("")).value_or(0);
  if (number < 1 || number > std::ssize(sessions))
    throw std::runtime_error("that is none of the numbers, so nothing was continued");
  return sessions[static_cast<std::size_t>(number - 1)];
}

PastSession session_to_continue(Page& page, Client& client, const Arguments& arguments) {
  PastSession session;
  if (arguments.session || is_in_agents_shell()) {
    session = choose_past_session(client, arguments.session, working_directory());
  } else {
    const std::vector<PastSession> sessions = sessions_with_work(client, working_directory());
    const bool asks = sessions.size() > 1 && is_interactive() && !arguments.json;
    session = asks ? picked_from(page, sessions) : sessions.front();
  }
  if (session.parent && !session.is_followed)
    throw std::runtime_error(fmt::format("that is a subagent of {}; name that", *session.parent));
  catch_up_with(client, session);
  report_unrecorded(client, session);
  session.title = client.call<GetSession>({ref_of(session)}).title;
  return session;
}

void tell_aside(const Row& line) {
  Page aside(false, std::nullopt);
  aside.line(line);
  static_cast<void>(std::fputs(aside.text().c_str(), stderr));
}

/// Throws if the work could not reach the agent that `command` starts.
void check_command(const Client& client, const std::vector<std::string>& command) {
  if (!is_runnable(command.front()))
    throw std::runtime_error(fmt::format("found no program \"{}\" to run", command.front()));
  std::string host;
  for (const Connector* connector : all_connectors()) {
    if (connector->profile->program != fs::path(command.front()).stem()) continue;
    host = connector->profile->name;
    // Its hooks may be in other settings, such as a project's.
    if (!connector->disconnect().changes() &&
        patient_client().call<ListSessions>({.limit = 1, .host = host}).sessions.empty()) {
      throw std::runtime_error(
          fmt::format("{} is not connected, so it would not get the work; run `reprise connect {}`",
                      connector->profile->title, host));
    }
  }
  if (is_switched_off(environment) ||
      is_off_in(read_settings(client.options().paths.settings).for_host(host), working_directory()))
    throw std::runtime_error("Reprise is off here, so the agent would not get the work");
}

[[noreturn]] void start_with_work(Client& client, const SessionInfo& session,
                                  std::vector<std::string> command) {
  for (const Adapter* adapter : all_adapters()) {
    if (adapter->profile->program == fs::path(command.front()).stem())
      adapter->keep_variables(command);
  }
  const Continuation waiting =
      client.call<OfferContinuation>({.session = ref_of(session), .with_ticket = true});
  tell_aside({"Continuing ", session_in_words(session), "."});
  become(std::move(command), ticket_variable, waiting.ticket.value_or(""));
}

void cancel_continuation(Page& page, const Arguments& arguments, Client& client) {
  const auto result = client.call<CancelContinuation>(
      {arguments.session ? chosen_session(client, arguments).directory : working_directory()});
  if (arguments.json) return write_json(page, encode(result));
  page.line({result.cancelled ? fmt::format("The work of {} no longer waits.", result.cancelled->id)
                              : "No work waits to be continued in this project."});
}

}  // namespace

void continue_work(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  if (arguments.cancel) return cancel_continuation(page, arguments, client);
  if (arguments.agent) check_command(client, *arguments.agent);
  const PastSession session = session_to_continue(page, client, arguments);
  if (arguments.agent) start_with_work(client, session, *arguments.agent);
  if (arguments.print) {
    const Replay replay = client.call<PreviewContinuation>({ref_of(session)});
    if (arguments.json) return write_json(page, encode(replay));
    tell_aside({"This is the work of ", session_in_words(session), "."});
    return page.block(joined(replay));
  }
  std::optional<std::string> to;
  if (arguments.host) to = connector_of(*arguments.host).profile->name;
  const Continuation waiting = client.call<OfferContinuation>({ref_of(session), to});
  if (arguments.json) return write_json(page, encode(waiting));
  page.line({"Chose ", session_in_words(session), "."});
  page.line({fmt::format("The next new {}session that you open in {} begins with its work.",
                         to ? fmt::format("{} ", profile_of(*to).title) : "",
                         short_path(waiting.project))});
  page.line({"Start it within an hour, or run `reprise continue --cancel`."});
}

}  // namespace reprise::command
