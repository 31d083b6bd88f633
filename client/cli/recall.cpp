// `reprise recall`.
#include <stdexcept>
#include <utility>

#include "base/text/steps.hpp"
#include "client/cli/command_support.hpp"
#include "client/cli/format.hpp"
#include "client/cli/progress.hpp"
#include "client/recall/report.hpp"

namespace reprise::command {
namespace {

RecallScope scope_of_model(Client& client, const Arguments& arguments) {
  if (arguments.all)
    throw std::runtime_error("an agent does not reach other projects; use --project");
  RecallScope scope;
  // A plugin names its session, and may have the variables of an agent that started its host.
  if (arguments.for_model && arguments.session) {
    const SessionInfo asker = session_named(client, *arguments.session);
    scope = {with_origins(client, {asker}), full_name(asker)};
  } else {
    scope.sessions = with_origins(client, {chosen_session(client, arguments)});
    const std::optional<SessionInfo> own = own_session(client, working_directory());
    // Where the shell does not name its session, that is a guess.
    if (own && !profile_of(own->host).session_variable.empty()) scope.asker = full_name(*own);
  }
  if (arguments.project || arguments.around) add_project(client, scope);
  return scope;
}

RecallScope scope_of_user(Client& client, const Arguments& arguments) {
  // A place says which session it is in.
  if (arguments.all || arguments.around) return {past_sessions(client, Seeker::user, std::nullopt)};
  if (arguments.project && !arguments.session)
    return {past_sessions(client, Seeker::user, working_directory())};
  PastSession session = choose_past_session(client, arguments.session, working_directory());
  return {arguments.project ? past_sessions(client, Seeker::user, session.directory)
                            : with_origins(client, std::move(session))};
}

}  // namespace

void recall(Page& page, const Arguments& arguments) {
  Client client = patient_client();
  Progress progress("Searching");
  const bool is_models = arguments.for_model || is_in_agents_shell();
  RecallScope scope = (is_models ? scope_of_model : scope_of_user)(client, arguments);
  if (arguments.since) scope.since = parse_since(*arguments.since, current_time());
  scope.on_progress = [&progress](double share) { progress.show(share); };
  const std::string query = with_spaces(arguments.words);
  const Recollection found = arguments.around ? read_around(client, scope, *arguments.around)
                                              : reprise::recall(client, scope, query);
  if (arguments.json) return write_json(page, encode(found));

  const bool is_wide = arguments.all || arguments.project || arguments.around;
  const bool has_own = is_models || (!is_wide && scope.sessions.front().is_followed);
  page.block(recall_report(
      found, has_own ? full_name(scope.sessions.front()) : "",
      arguments.for_model ? "call recall with around: " : "reprise recall --around "));
  if (found.excerpts.empty() && !is_wide && !arguments.for_model)
    page.line({"That was one session. With --project, it searches all of this repository."});
}

}  // namespace reprise::command
