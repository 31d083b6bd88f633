#include "daemon/rpc/service.hpp"

#include <unistd.h>

#include <functional>
#include <utility>

#include <fmt/core.h>

#include "daemon/rpc/log.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/state_file.hpp"
#include "proto/version.hpp"

namespace reprise {

Service::Service(Paths paths, const UserFolders& user, const WatchFactory& make_watch)
    : paths_(std::move(paths)),
      db_(store::open(paths_.database())),
      succession_(paths_.awaited_version()),
      settings_(paths_.settings, make_watch),
      library_(user, make_watch),
      spool_(paths_.spool(), make_watch) {
  bind_methods();
  catch_up();
}

Response Service::respond(const Frame& frame) {
  catch_up();
  response_.reply = router_.respond(frame);
  return std::exchange(response_, {});
}

std::chrono::milliseconds Service::keep_house() {
  catch_up();
  try {
    // Facts may be waiting in the spool, for sessions that only seem idle.
    if (!failure_) return retention_.step();
  } catch (const StorageError& error) {
    note_failure(error);
  }
  return Retention::between_runs;
}

void Service::bind_methods() {
  router_.set_guard(std::bind_front(&Service::guard, this));
  router_.bind<GetDaemonInfo>(*this, &Service::info);
  router_.bind<Subscribe>(*this, &Service::subscribe);
  router_.bind<StopDaemon>(*this, &Service::stop);

  ledger_.bind<ReportMessage>(router_, sessions_, &SessionHandlers::message);
  ledger_.bind<ReportActivity>(router_, sessions_, &SessionHandlers::activity);
  ledger_.bind<ReportResumed>(router_, sessions_, &SessionHandlers::resumed);
  ledger_.bind<TakePending>(router_, sessions_, &SessionHandlers::pending);
  ledger_.bind<TakeContext>(router_, sessions_, &SessionHandlers::context);
  ledger_.bind<SyncSession>(router_, sync_, &SyncHandler::sync);
  router_.bind<DeleteSession>(sessions_, &SessionHandlers::remove);

  ledger_.bind<ReportUsage>(router_, compactions_, &CompactionHandlers::usage);
  ledger_.bind<ReportCompacting>(router_, compactions_, &CompactionHandlers::compacting);
  ledger_.bind<ReportCompactionFailed>(router_, compactions_,
                                       &CompactionHandlers::compaction_failed);
  ledger_.bind<ReportCompacted>(router_, compactions_, &CompactionHandlers::compacted);
  ledger_.bind<ConfirmReplay>(router_, compactions_, &CompactionHandlers::confirm);
  ledger_.bind<ReportSummary>(router_, compactions_, &CompactionHandlers::summary);
  router_.bind<GetSummarizer>(compactions_, &CompactionHandlers::summarizer);

  router_.bind<GetSession>(queries_, &QueryHandlers::get);
  router_.bind<ListSessions>(queries_, &QueryHandlers::list);
  router_.bind<GetHistory>(queries_, &QueryHandlers::history);
  router_.bind<GetTimeline>(queries_, &QueryHandlers::timeline);
  router_.bind<PreviewReplay>(queries_, &QueryHandlers::preview);

  router_.bind<SetPin>(pins_, &PinHandlers::set);
  router_.bind<RemovePin>(pins_, &PinHandlers::remove);
  router_.bind<ListPins>(pins_, &PinHandlers::list);

  router_.bind<MatchSkills>(skills_, &SkillHandlers::match);
  router_.bind<ListSkills>(skills_, &SkillHandlers::list);
  router_.bind<GetSkill>(skills_, &SkillHandlers::get);
  router_.bind<ReadSkillFile>(skills_, &SkillHandlers::read);
  ledger_.bind<LoadSkill>(router_, skills_, &SkillHandlers::load);
  ledger_.bind<ReportSkillLoaded>(router_, skills_, &SkillHandlers::loaded);
  ledger_.bind<UnloadSkill>(router_, skills_, &SkillHandlers::unload);
}

void Service::catch_up() {
  settings_.refresh();
  spool_.drain(router_);
}

json::value Service::guard(const json::value& params, const Router::Handler& handler) {
  if (failure_ && failure_->damaged()) throw StorageError(*failure_);
  if (const std::string_view client = text_of(member(params, "client_version"));
      succession_.gives_way_to(client)) {
    const std::string message = fmt::format("version {} is stopping for {}", version(), client);
    log_line(message);
    response_.stop = true;
    throw RpcError(ErrorCode::outdated, message);
  }
  try {
    const std::size_t changes = response_.events.size();
    json::value result = handler(params);
    if (response_.events.size() > changes) failure_.reset();
    return result;
  } catch (const StorageError& error) {
    note_failure(error);
    throw;
  }
}

/// After damage, the next daemon begins a new database.
void Service::note_failure(const StorageError& error) {
  if (!failure_ || failure_->cause() != error.cause()) log_line(error.what());
  failure_ = error;
  if (!error.damaged()) return;
  response_.stop = true;
  store::move_aside(paths_.database());
}

GetDaemonInfo::Result Service::info(const Nothing& /*params*/) {
  std::vector<Problem> problems = store::moved_aside(paths_.database());
  if (failure_)
    problems.push_back({paths_.database(), "nothing can be stored: " + failure_->cause()});
  for (Problem& problem : settings_.problems()) problems.push_back(std::move(problem));
  for (Problem& problem : spool_.problems()) problems.push_back(std::move(problem));
  const auto uptime = std::chrono::steady_clock::now() - started_;
  return {.version = std::string(version()),
          .protocol = protocol_version,
          .pid = ::getpid(),
          .uptime_s = std::chrono::duration_cast<std::chrono::seconds>(uptime).count(),
          .sessions = store::count_sessions(db_),
          .socket = paths_.socket,
          .database = paths_.database(),
          .settings = paths_.settings,
          .problems = std::move(problems),
          .methods = router_.methods()};
}

Nothing Service::subscribe(const Nothing& /*params*/) {
  response_.subscribe = true;
  return {};
}

Nothing Service::stop(const Nothing& /*params*/) {
  response_.stop = true;
  return {};
}

}  // namespace reprise
