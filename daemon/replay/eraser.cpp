#include "daemon/replay/eraser.hpp"

#include <algorithm>
#include <utility>

#include "daemon/replay/refusals.hpp"
#include "daemon/store/media.hpp"
#include "daemon/store/removal.hpp"
#include "daemon/store/state_file.hpp"

namespace reprise {

DeleteSession::Result Eraser::remove(const DeleteSession::Params& params,
                                     std::vector<Notification>& events) {
  const SessionRef& ref = params.session;
  const Database::On disk(db_, Medium::disk);
  const std::int64_t deleted = jobs_.once("hide", [&] {
    const Timestamp now = current_time();
    std::int64_t hidden = 0;
    store::on_each_medium(db_, [&] {
      hidden += store::forget_session(db_, ref, std::min(now, params.at.value_or(now)));
    });
    if (hidden == 0) throw unknown_session(ref);
    store::erase_from_memory(db_, now);
    events.push_back({std::string(DeleteSession::method), ref.host, ref.id});
    return hidden;
  });
  if (step()) jobs_.come_back_after(flush_);
  if (const auto cause = store::rewrite_if_small(db_); cause && params.thorough == true) {
    throw RpcError(
        ErrorCode::storage_failed,
        "the session is deleted, but traces may remain until the database can be rewritten: " +
            *cause);
  }
  return {.deleted = deleted};
}

bool Eraser::step() {
  if (flush_ && !flush_->is_done()) return true;
  const bool has_more = store::has_hidden_sessions(db_);
  if (!has_more && !(flush_ && side_reads_.any_under_way())) {
    if (!std::exchange(flush_, nullptr)) return false;
    store::empty_log(db_);
    store::remove_moved_aside(db_.file());
    return false;
  }
  if (flush_ && has_more) {
    // With what others have added since, so that the log starts over and does not grow.
    store::flush_log(db_);
    store::erase_some(db_);
  }
  flush_ = jobs_.start([file = db_.file()] {
    Database db(file);
    db.run("PRAGMA user_version");  // Only a read opens the log.
    store::flush_log(db);
    return std::any();
  });
  return true;
}

}  // namespace reprise
