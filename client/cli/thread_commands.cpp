// `reprise recall`, `continue` and `forget --matching`.
#include <cstdio>

#include <fmt/core.h>

#include "base/text/names.hpp"
#include "base/text/shell.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/format.hpp"
#include "client/cli/host_choice.hpp"
#include "client/cli/session_choice.hpp"
#include "client/cli/session_views.hpp"
#include "client/hook/adapter.hpp"
#include "client/hook/connected_daemon.hpp"
#include "client/hook/hook_input.hpp"
#include "client/recall/report.hpp"
#include "config/settings_reader.hpp"
#include "proto/continuation_methods.hpp"

namespace reprise::command {
namespace {

std::vector<SessionInfo> sessions_in_project(Client& client, const std::string& directory) {
  constexpr std::int64_t most = 1000;
  return client.call<ListSessions>({.limit = most, .directory = directory}).sessions;
}

/// A place says which session it is in.
bool searches_project(const Arguments& arguments) {
  return arguments.project || (arguments.around && !arguments.session);
}

RecallScope recall_scope(Client& client, const Arguments& arguments) {
  // A plugin names its session, and may have the variables of an agent that started its host.
  if (arguments.for_model && arguments.session) {
    const SessionInfo asker = session_named(client, *arguments.session);
    return {with_origins(client, asker), full_name(asker)};
  }
  const std::optional<SessionInfo> own = own_session(client, working_directory());
  // Where the shell does not name its session, that is a guess.
  RecallScope scope{
      .asker = own && !profile_of(own->host).session_variable.empty() ? full_name(*own) : ""};
  if (searches_project(arguments))
    scope.sessions = sessions_in_project(client, own ? own->directory : working_directory());
  if (scope.sessions.empty())
    scope.sessions = with_origins(client, chosen_session(client, arguments));
  return scope;
}

/// A turn that ends in an error, such as a rate limit, may run no hook to report its prompt.
void catch_up_with(const SessionInfo& session) {
  for (const Adapter* adapter : all_adapters()) {
    if (adapter->profile->name != session.host || session.parent) continue;
    const json::object input{{"session_id", session.id},
                             {"cwd", session.directory},
                             {"transcript_path", transcript_of(session).string()}};
    const HookEvent event{.name = catch_up_event,
                          .input = serialize_json(input),
                          .variables = environment,
                          .directory = session.directory,
                          .time = current_time()};
    Client client({.one_event = true});
    ConnectedDaemon daemon(client,
                           read_settings(client.options().paths.settings).for_host(session.host));
    adapter->run({event, disk(), daemon});
  }
}

/// Unless one is named, the latest that has been worked in: a host makes one as soon as it starts.
SessionInfo session_to_continue(Client& client, const Arguments& arguments) {
  SessionInfo usual = chosen_session(client, arguments);
  const auto has_work = [&](const SessionInfo& each) {
    catch_up_with(each);
    return each.usage.input_tokens > 0 || each.epoch > 0 ||
           !client.call<GetWords>({ref_of(each)}).words.empty();
  };
  if (has_work(usual) || arguments.session) return usual;
  for (const SessionInfo& each : sessions_in_project(client, usual.directory)) {
    if (!each.parent && has_work(each)) return each;
  }
  return usual;
}

void cancel_continuation(Page& page, const Arguments& arguments, Client& client) {
  const auto result = client.call<CancelContinuation>(
      {arguments.session ? chosen_session(client, arguments).directory : working_directory()});
  if (arguments.json) return write_json(page, encode(result));
  page.line({result.cancelled ? fmt::format("The work of {} no longer waits.", result.cancelled->id)
                              : "No work waits to be continued in this project."});
}

}  // namespace

void recall(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  const RecallScope scope = recall_scope(client, arguments);
  std::string query;
  for (const std::string& word : arguments.words) query.append(word).append(" ");
  const Recollection found = arguments.around ? read_around(client, scope, *arguments.around)
                                              : reprise::recall(client, scope, query);
  if (arguments.json) return write_json(page, encode(found));
  const std::string session =
      arguments.session ? fmt::format("--session {} ", shell_word(*arguments.session)) : "";
  page.block(recall_report(found,
                           searches_project(arguments) ? "" : full_name(scope.sessions.front()),
                           arguments.for_model ? "call recall with around: "
                                               : "reprise recall " + session + "--around "));
}

void continue_work(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  if (arguments.cancel) return cancel_continuation(page, arguments, client);
  const SessionInfo session = session_to_continue(client, arguments);
  if (arguments.print) {
    const Replay replay = client.call<PreviewContinuation>({ref_of(session)});
    if (arguments.json) return write_json(page, encode(replay));
    Page aside(false, std::nullopt);
    aside.line({"This is the work of ", session_in_words(session), "."});
    static_cast<void>(std::fputs(aside.text().c_str(), stderr));
    return page.block(joined(replay));
  }
  std::optional<std::string> to;
  if (arguments.host) to = connector_of(*arguments.host).profile->name;
  const Continuation waiting = client.call<OfferContinuation>({ref_of(session), to});
  if (arguments.json) return write_json(page, encode(waiting));
  page.line({"Chose ", session_in_words(session), "."});
  page.line({fmt::format("The next new {}session in {} begins with its work.",
                         to ? fmt::format("{} ", profile_of(*to).title) : "",
                         short_path(waiting.project))});
  page.line({"Start it within an hour, or run `reprise continue --cancel`."});
}

void withdraw(Page& page, const Arguments& arguments) {
  Client client = patient_client(std::chrono::seconds(60));
  const SessionInfo session = chosen_session(client, arguments);
  catch_up_with(session);  // Or a message that has not been read yet would still arrive.
  const auto result = client.call<WithdrawText>({ref_of(session), arguments.matching.value_or("")});
  if (arguments.json) return write_json(page, encode(result));
  page.line({fmt::format("Withdrew {}, {} and {} from {}.", counted(result.messages, "message"),
                         counted(result.commands, "command"), counted(result.findings, "finding"),
                         session.id)});
  if (!result.pins.empty())
    page.line({{"These pins hold it too, until you unpin them: " + comma_separated(result.pins),
                Tone::warning}});
}

}  // namespace reprise::command
