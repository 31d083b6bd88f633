#include "daemon/rpc/query_handlers.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "daemon/rpc/checks.hpp"
#include "daemon/rpc/replayer.hpp"
#include "daemon/session/host_restores.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/memories.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/usage.hpp"
#include "proto/utf8.hpp"

namespace reprise {
namespace {

constexpr std::int64_t default_page = 50;
constexpr std::int64_t largest_page = 1000;

std::int64_t parse_cursor(std::string_view cursor) {
  const std::optional<std::int64_t> position = parse_count(cursor);
  if (!position) throw bad_field("cursor", "expected a next_cursor");
  return *position;
}

}  // namespace

SessionInfo QueryHandlers::get(const SessionParams& params) {
  const Transaction reading(db_, Transaction::Intent::read);
  return describe(require(params.session));
}

ListSessions::Result QueryHandlers::list(const ListSessions::Params& params) {
  if (params.limit == 0) throw bad_field("limit", "must be at least 1");
  store::SessionFilter filter{.host = params.host,
                              .id = params.id,
                              .id_prefix = params.id_prefix,
                              .children = params.children.value_or(true)};
  if (params.directory) {
    filter.project = project_of(checked_directory("directory", *params.directory));
  }
  std::optional<std::int64_t> after;
  if (params.cursor) after = parse_cursor(*params.cursor);

  const Transaction reading(db_, Transaction::Intent::read);
  const store::SessionPage page = store::list_sessions(
      db_, filter, after, std::min(largest_page, params.limit.value_or(default_page)));
  ListSessions::Result result;
  for (const Session& session : page.sessions) result.sessions.push_back(describe(session));
  if (page.next) result.next_cursor = std::to_string(*page.next);
  return result;
}

GetHistory::Result QueryHandlers::history(const SessionParams& params) {
  const Transaction reading(db_, Transaction::Intent::read);
  return store::history(db_, require(params.session));
}

GetTimeline::Result QueryHandlers::timeline(const SessionParams& params) {
  return {store::timeline(db_, require(params.session))};
}

Replay QueryHandlers::preview(const SessionParams& params) {
  Session session = updated_session(require(params.session), params.session);
  Memory memory = store::load_memory(db_, session);
  memory.clear_context();
  session.begin_epoch(std::nullopt);
  const Workspace workspace = workspaces_.fresh(session);
  std::vector<Omission> omitted = foresee_host_restores(memory, workspace.profile());
  Plan plan = plan_replay(session, memory, workspace.surroundings(db_, session));

  Replay replay = empty_replay(session, false);
  replay.injections = std::move(plan.injections);
  std::ranges::move(plan.omitted, std::back_inserter(omitted));
  replay.omitted = std::move(omitted);
  return replay;
}

Session QueryHandlers::require(const SessionRef& ref) {
  check_session(ref);
  std::optional<Session> session = store::find_session(db_, ref);
  if (!session) throw unknown_session(ref);
  return std::move(*session);
}

SessionInfo QueryHandlers::describe(const Session& session) {
  const CompactionSettings& settings = settings_.for_host(session.host).compaction;
  const Timestamp now = current_time();
  return {
      .host = session.host,
      .id = session.id,
      .directory = session.directory,
      .parent = session.parent,
      .model = session.model,
      .agent = session.agent,
      .context_window = session.context_window,
      .setup_complete = session.setup_complete,
      .epoch = session.epoch,
      .compactions = store::count_compactions(db_, session),
      .compacting = is_compacting(session, settings, now),
      .owed = store::count_owed(db_, session),
      .loaded_skills = store::skill_names(db_, session, true),
      .absent_skills = store::skill_names(db_, session, false),
      .usage = session.usage,
      .limit = context_limit(session, settings),
      .created = session.created,
      .updated = session.updated,
      .resumed = session.resumed,
      .compaction_key = session.compaction_key,
      .failure = session.failure,
      .waiting = is_at_limit(session, settings)
                     ? reason_to_wait(session, settings, store::since_compaction(db_, session), now)
                     : std::nullopt,
      .bookmark = session.bookmark};
}

}  // namespace reprise
