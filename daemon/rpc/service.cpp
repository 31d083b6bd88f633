#include "daemon/rpc/service.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include "base/os/process.hpp"
#include "daemon/replay/log.hpp"
#include "daemon/rpc/binder.hpp"
#include "daemon/store/gaps.hpp"
#include "daemon/store/media.hpp"
#include "daemon/store/removal.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/state_file.hpp"
#include "daemon/store/tracking.hpp"
#include "proto/version.hpp"

namespace reprise {

class Service::Call final : public Exchange {
 public:
  Call(Service& service, Frame frame) : service_(service), frame_(std::move(frame)) {}

  std::optional<Response> try_to_respond() override {
    if (std::exchange(has_tried_, true)) service_.catch_up();
    Response& response = service_.response_;
    service_.line_.begin_turn();
    const bool is_done =
        place_.attempt([&] { response.reply = service_.router_.respond(frame_, progress_); });
    subscribes_ = std::exchange(response.subscribe, false) || subscribes_;
    if (!is_done) return std::nullopt;
    response.subscribe = subscribes_;
    return std::exchange(response, {});
  }

  [[nodiscard]] bool may_go_on() const override { return place_.may_go_on(); }

 private:
  Service& service_;
  Frame frame_;
  Router::Progress progress_;
  Line::Place place_{service_.line_, Line::Place::Origin::client};
  bool has_tried_ = false;
  bool subscribes_ = false;
};

Service::Service(Paths paths, Database db, const WatchFactory& make_watch,
                 std::function<void()> read_watch_events, const std::function<void()>& wake)
    : paths_(std::move(paths)),
      read_watch_events_(std::move(read_watch_events)),
      db_(std::move(db)),
      jobs_(wake),
      line_(jobs_, wake),
      upgrade_(paths_.awaited_version()),
      settings_(paths_.settings, make_watch),
      library_(make_watch, jobs_),
      spool_(paths_.spool(), make_watch, line_) {
  constexpr Timestamp day = Timestamp{24} * 3600 * 1000;
  if (store::was_moved_aside_since(paths_.database(), current_time() - day)) {
    ledger_.tell_of_loss(
        "Reprise's database was damaged. It has kept your pins, and reads a session again from "
        "the agent's own record when that session goes on.");
  }
  bind_methods();
  catch_up();
}

std::unique_ptr<Exchange> Service::receive(Frame frame) {
  catch_up();  // Before it takes its place, since spooled facts are older.
  return std::make_unique<Call>(*this, std::move(frame));
}

std::chrono::milliseconds Service::maintain() {
  if (catch_up()) return std::chrono::milliseconds(100);
  try {
    // Facts may be waiting in the spool, for sessions that only seem idle.
    if (failure_) return Retention::between_runs;
    if (transcripts_.search()) return std::chrono::milliseconds(2);
    const std::chrono::milliseconds pause = retention_.step();
    backup_.update();
    return pause;
  } catch (const StorageError& error) {
    note_failure(error);
  }
  return Retention::between_runs;
}

void Service::bind_methods() {
  router_.set_guard(std::bind_front(&Service::guard, this));
  Binder bind(router_, line_, ledger_, masking_);
  bind.call<GetDaemonInfo>(*this, &Service::info);
  bind.call<GetSummarizer>(*this, &Service::summarizer);
  bind.call<GetClientSettings>(*this, &Service::client_settings);
  bind.call<Subscribe>(*this, &Service::subscribe);
  bind.call<StopDaemon>(*this, &Service::stop);

  bind.call<GetCursor>(stream_, &EventStream::cursor);
  bind.fact<ReportEvents>(stream_, &EventStream::report);

  bind.fact<ReportMessage>(turns_, &Turns::message);
  bind.fact<ReportResumed>(turns_, &Turns::resumed);
  bind.fact<ReportForked>(branches_, &Branches::forked);
  bind.fact<ReportRewound>(branches_, &Branches::rewound);
  bind.fact<TakePending>(turns_, &Turns::pending);
  bind.fact<TakeContext>(turns_, &Turns::context);
  bind.call<DeleteSession>(*this, &Service::remove);
  bind.call<ReportOff>(*this, &Service::off);
  bind.fact<ReportActivity>(activity_, &Activity::report);
  bind.call<GetWords>(activity_, &Activity::words);
  bind.call<WithdrawText>(activity_, &Activity::withdraw);
  bind.call<OfferContinuation>(continuations_, &Continuations::offer);
  bind.call<CancelContinuation>(continuations_, &Continuations::cancel);
  bind.call<ListContinuations>(continuations_, &Continuations::list);
  bind.call<PreviewContinuation>(continuations_, &Continuations::preview);
  bind.fact<ClaimCall>(claims_, &Claims::claim);
  bind.call<FindClaimant>(claims_, &Claims::claimant);

  bind.fact<ReportUsage>(attempts_, &Attempts::usage);
  bind.fact<ReportRequests>(attempts_, &Attempts::requests);
  bind.fact<ReportCompacting>(attempts_, &Attempts::compacting);
  bind.fact<ReportCompactionFailed>(attempts_, &Attempts::failed);
  bind.fact<ReportCompacted>(epochs_, &Epochs::compacted);
  bind.fact<ReportSummary>(epochs_, &Epochs::summary);
  bind.fact<ConfirmReplay>(epochs_, &Epochs::confirm);
  bind.fact<SyncSession>(epochs_, &Epochs::sync);

  bind.call<GetSession>(sessions_, &SessionQueries::get);
  bind.call<ListSessions>(*this, &Service::list);
  bind.call<GetHistory>(sessions_, &SessionQueries::history);
  bind.call<GetTimeline>(sessions_, &SessionQueries::timeline);
  bind.call<ListGaps>(sessions_, &SessionQueries::gaps);
  bind.call<PreviewReplay>(sessions_, &SessionQueries::preview);
  bind.call<GetGuidance>(sessions_, &SessionQueries::guidance);
  bind.call<GetUsage>(sessions_, &SessionQueries::usage);

  bind.fact<HoldCall>(holds_, &Holds::hold);
  bind.call<SetPin>(pins_, &Pins::set);
  bind.call<RemovePin>(pins_, &Pins::remove);
  bind.call<ListPins>(pins_, &Pins::list);

  bind.call<MatchSkills>(skills_, &SkillQueries::match);
  bind.call<ListSkills>(skills_, &SkillQueries::list);
  bind.call<GetSkill>(skills_, &SkillQueries::get);
  bind.call<ReadSkillFile>(skills_, &SkillQueries::read);
  bind.fact<LoadSkill>(loads_, &Loads::load);
  bind.fact<ReportSkillLoaded>(loads_, &Loads::loaded);
  bind.fact<ReportObserved>(loads_, &Loads::observed);
  bind.fact<UnloadSkill>(loads_, &Loads::unload);
}

bool Service::catch_up() {
  read_watch_events_();
  settings_.refresh();
  spool_.drain(router_);
  return spool_.is_waiting();
}

/// Not a fact for the ledger, which would put the session back.
DeleteSession::Result Service::remove(const DeleteSession::Params& params) {
  const DeleteSession::Result result = eraser_.remove(params, response_.events);
  const Database::On disk(db_, Medium::disk);
  response_.maintain = store::may_have_remnants(db_);
  spool_.remove_rejected();
  return result;
}

/// Nor is this one, since nothing else of such a session may be stored.
Nothing Service::off(const ReportOff::Params& params) {
  const Timestamp now = current_time();
  store::extend_gap(db_, params.session,
                    {std::min(now, params.at.value_or(now)), store::GapStage::open});
  return {};
}

/// Someone is looking, so it is time to see whether a host has deleted a session. A hook, which
/// must not wait for that, names its host.
json::value Service::list(const ListSessions::Params& params) {
  if (!params.host) transcripts_.search_and_wait();
  response_.maintain = response_.maintain || store::has_hidden_sessions(db_);
  return sessions_.list(params);
}

Medium Service::medium_for(const json::value& session) {
  // The settings may have turned Reprise off for a new session's folder.
  const Medium for_new = settings_.all().is_unreadable ? Medium::memory : Medium::disk;
  const bool is_unsaved = member(session, "unsaved") == true;
  if (!session.is_object() || (!is_unsaved && for_new == Medium::disk && !db_.has_memory()))
    return Medium::disk;
  return store::medium_of(db_,
                          {.host = std::string(text_of(member(session, "host"))),
                           .id = std::string(text_of(member(session, "id"))),
                           .parent = optional_text(member(session, "parent")),
                           .unsaved = is_unsaved},
                          for_new);
}

json::value Service::guard(const json::value& params, const Router::Handler& handler) {
  const std::string_view client = text_of(member(params, "client_version"));
  if (upgrade_.gives_way_to(client)) {
    const std::string message = fmt::format("version {} is stopping for {}", version(), client);
    log_line(message);
    response_.stop = true;
    throw RpcError(ErrorCode::outdated, message);
  }
  try {
    if (failure_ && failure_->damaged()) throw StorageError(*failure_);
    const std::size_t changes = response_.events.size();
    const Database::On on(db_, medium_for(member(params, "session")));
    json::value result = handler(params);
    if (response_.events.size() > changes && db_.medium() == Medium::disk) failure_.reset();
    backup_.update();
    if (transcripts_.take_news() && transcripts_.is_search_due()) response_.maintain = true;
    return result;
  } catch (const StorageError& error) {
    note_failure(error);
    // Such a client starts the next daemon, and sends its call again.
    if (error.damaged() && !client.empty()) throw RpcError(ErrorCode::outdated, error.what());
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
  constexpr Timestamp week = Timestamp{7} * 24 * 3600 * 1000;
  for (Problem& problem : store::skipped_rows(db_, current_time() - week))
    problems.push_back(std::move(problem));
  const auto uptime = std::chrono::steady_clock::now() - started_;
  return {.version = std::string(version()),
          .protocol = protocol_version,
          .pid = process_id(),
          .uptime_s = std::chrono::duration_cast<std::chrono::seconds>(uptime).count(),
          .sessions = store::count_sessions(db_),
          .socket = paths_.socket,
          .database = paths_.database(),
          .settings = paths_.settings,
          .problems = std::move(problems),
          .methods = router_.methods()};
}

Summarizer Service::summarizer(const GetSummarizer::Params& params) const {
  return settings_.summarizer(params.host.value_or(""));
}

GetClientSettings::Result Service::client_settings(const GetClientSettings::Params& params) const {
  const Settings& settings = settings_.for_host(params.host);
  return {.off = settings.off.covers(params.directory), .announce = settings.replay.announce};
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
