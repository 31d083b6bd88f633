#include "daemon/rpc/session_handlers.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "daemon/rpc/checks.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/memories.hpp"
#include "daemon/store/removal.hpp"

namespace reprise {
namespace {

void remove_traces(Database& db) {
  try {
    store::rewrite(db);
  } catch (const StorageError& error) {
    if (error.damaged()) throw;
    throw RpcError(ErrorCode::storage_failed,
                   fmt::format("the session is deleted, but traces may remain until the database "
                               "can be rewritten: {}",
                               error.cause()));
  }
}

}  // namespace

Replay SessionHandlers::message(Fact& fact, const ReportMessage::Params& params) {
  if (fact.repeat) return replayer_.hand_over(fact);
  const bool is_later = fact.session.setup_complete;
  fact.session.moved_on = true;
  const Memory before = store::load_memory(db_, fact.session);
  Memory memory = before;
  const Workspace workspace = workspaces_.of(fact.session);
  replayer_.replan_if_outdated(fact.session, memory, workspace);
  std::vector<Omission> omitted = replayer_.settle(
      fact, memory, workspace, is_later && params.text ? std::string_view(*params.text) : "");
  if (memory != before) store::save_memory(db_, fact.session, memory);
  return replayer_.hand_over(fact, std::move(omitted));
}

Receipt SessionHandlers::activity(Fact& fact, const ReportActivity::Params& params) {
  if (!fact.repeat && settings_.for_host(fact.session.host).replay.task_state) {
    Task task = store::load_task(db_, fact.session);
    task.update(params, fact.session.project);
    store::save_task(db_, fact.session, task);
  }
  return fact.receipt();
}

Receipt SessionHandlers::resumed(Fact& fact, const EventParams& /*params*/) {
  if (!fact.repeat) {
    fact.session.resumed = fact.time;
    fact.session.compacting_since.reset();
    Memory memory = store::load_memory(db_, fact.session);
    memory.host_restarted();
    store::save_memory(db_, fact.session, memory);
  }
  return fact.receipt();
}

Replay SessionHandlers::pending(Fact& fact, const SessionParams& /*params*/) {
  return replayer_.hand_over(fact);
}

Replay SessionHandlers::context(Fact& fact, const SessionParams& /*params*/) {
  Replay replay = replayer_.hand_over(fact);
  replay.injections = store::injections_in(db_, fact.session, store::InjectionState::issued);
  replay.omitted = store::current_omissions(db_, fact.session);
  return replay;
}

DeleteSession::Result SessionHandlers::remove(const DeleteSession::Params& params) {
  check_session(params.session);
  const Timestamp now = current_time();
  const std::int64_t deleted =
      store::forget_session(db_, params.session, std::min(now, params.at.value_or(now)));
  if (deleted == 0) throw unknown_session(params.session);
  events_.push_back({std::string(DeleteSession::method), params.session.host, params.session.id});
  if (params.thorough == true) remove_traces(db_);
  store::rewrite_if_small(db_);
  return {.deleted = deleted};
}

}  // namespace reprise
