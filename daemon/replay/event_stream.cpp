#include "daemon/replay/event_stream.hpp"

#include "daemon/replay/admission.hpp"
#include "daemon/replay/event_batch.hpp"
#include "daemon/replay/outbox.hpp"
#include "daemon/session/guidance.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/sessions.hpp"

namespace reprise {
namespace {

GetCursor::Result cursor_of(Database& db, const Session& session) {
  return {.cursor = session.bookmark,
          .directory = session.directory,
          .epoch = session.epoch,
          .setup_complete = session.setup_complete,
          .is_owed = store::count_owed(db, session) > 0};
}

}  // namespace

GetCursor::Result EventStream::cursor(const SessionParams& params) const {
  const Transaction reading(handlers_.db, Transaction::Intent::read);
  const std::optional<Session> session = store::find_session(handlers_.db, params.session);
  return session ? cursor_of(handlers_.db, *session) : GetCursor::Result();
}

ReportEvents::Result EventStream::report(Fact& fact, const ReportEvents::Params& params) const {
  Session& session = fact.session;
  // The session may have lost its cursor with a damaged database, since the client asked for it.
  if (params.to ? params.from != session.bookmark : params.from && !session.bookmark)
    return {empty_replay(session, false), cursor_of(handlers_.db, session)};
  if (params.to) {
    session.bookmark = params.to;
    handlers_.transcripts.note(session);
  }

  handlers_.holds.follow(session, params);
  const std::optional<ReportEvents::Params> rest = admitted(handlers_.db, fact, params);
  std::vector<Omission> omitted = EventBatch(handlers_, fact, rest ? *rest : params).apply();

  const Take take = fact.deliver ? params.take.value_or(Take::nothing) : Take::nothing;
  if (take == Take::owed) return {hand_over(handlers_.db, fact, std::move(omitted))};
  if (take == Take::context) return {handlers_.turns.context(fact, {})};
  ReportEvents::Result result{empty_replay(session, false)};
  if (take == Take::guidance) {
    result.guidance = guidance_for(handlers_.epochs.preview(session),
                                   handlers_.settings.for_host(session.host).compaction.guidance);
  }
  return result;
}

}  // namespace reprise
