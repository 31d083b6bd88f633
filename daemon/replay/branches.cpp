#include "daemon/replay/branches.hpp"

#include <limits>
#include <utility>

#include "daemon/replay/state_change.hpp"
#include "daemon/session/transitions.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/facts.hpp"
#include "daemon/store/media.hpp"
#include "daemon/store/sessions.hpp"

namespace reprise {

Receipt Branches::rewound(Fact& fact, const ReportRewound::Params& params) {
  if (fact.repeat) return fact.receipt();
  const UndoneTurns undone{params.after, params.until};
  StateChange change(db_, fact);
  SessionState state = with_work_rewound(change.before(), undone);
  if (params.work_only != true) state = with_context_rewound(std::move(state), undone);
  if (state.session.epoch != fact.session.epoch)
    store::undo_compactions_since(db_, fact.session, undone.after);

  const Task before = store::task_at(db_, fact.session, undone.after);
  store::forget_earlier_tasks(db_, fact.session, undone.after);
  store::save_earlier_task(db_, fact.session, undone.until + 1, before);
  change.commit(std::move(state));
  return fact.receipt();
}

Receipt Branches::forked(Fact& fact, const ReportForked::Params& params) {
  std::optional<SessionState> copy = fact.repeat ? std::nullopt : copy_for(fact.session, params);
  // A source that is older than Reprise has nothing to hand down.
  if (!copy) return fact.receipt();
  // By this key the fork is found when a text is withdrawn from its source.
  store::claim_key(db_, fact.session, ReportForked::method, params.source);
  const std::string project = copy->session.project;
  StateChange change(db_, fact);
  change.commit(inherit(change.before(), std::move(*copy)));
  places_.follow_rename(fact.session, project);
  return fact.receipt();
}

std::optional<SessionState> Branches::copy_for(const Session& fork,
                                               const ReportForked::Params& params) {
  const SessionRef ref{fork.host, params.source};
  const Database::On on(db_, store::medium_of(db_, ref));
  const std::optional<Session> source = store::find_session(db_, ref);
  if (!source) return std::nullopt;
  SessionState copy = store::load_state(db_, *source, store::Texts::with);
  if (params.until) {
    const UndoneTurns lacking{*params.until, std::numeric_limits<Timestamp>::max()};
    copy = with_context_rewound(with_work_rewound(std::move(copy), lacking), lacking);
    copy.work.words.undone.pop_back();  // The fork's own first messages are from that time too.
  }
  return copy;
}

SessionState Branches::with_work_rewound(SessionState state, UndoneTurns undone) {
  state.work.task = rewind_task(store::task_at(db_, state.session, undone.after),
                                store::task_at(db_, state.session, undone.until), state.work.task);
  state.work = rewind_words(std::move(state.work), undone);
  return rewind_skills(std::move(state), undone);
}

SessionState Branches::with_context_rewound(SessionState state, UndoneTurns undone) {
  const Session session = state.session;
  std::optional<EarlierContext> earlier;
  if (undone.has(session.compacted_at)) earlier = store::context_before(db_, session, undone.after);
  if (earlier) {
    const Workspace workspace = workspaces_.of(session);
    state = return_to(std::move(state), std::move(*earlier), workspace.plan_inputs(db_, session));
  }
  return rewind_injections(std::move(state), undone);
}

}  // namespace reprise
