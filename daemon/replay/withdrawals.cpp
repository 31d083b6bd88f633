#include "daemon/replay/withdrawals.hpp"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "daemon/replay/refusals.hpp"
#include "daemon/session/withdrawal.hpp"
#include "daemon/store/gaps.hpp"
#include "daemon/store/media.hpp"
#include "daemon/store/removal.hpp"
#include "daemon/store/state.hpp"
#include "daemon/store/state_file.hpp"
#include "daemon/store/tracking.hpp"
#include "daemon/store/withdrawals.hpp"

namespace reprise {
namespace {

std::vector<SessionRef> sharing_work_with(Database& db, const SessionRef& ref) {
  std::vector<SessionRef> all{{ref.host, ref.id}};
  std::set seen{std::pair(ref.host, ref.id)};
  for (std::size_t next = 0; next < all.size(); ++next) {
    store::on_each_medium(db, [&] {
      for (SessionRef& each : store::linked_sessions(db, all[next])) {
        if (seen.emplace(each.host, each.id).second) all.push_back(std::move(each));
      }
    });
  }
  return all;
}

void withdraw_from(Database& db, const Session& session, const std::string& matching,
                   WithdrawText::Result& tally) {
  // The host's record still has the text, and its summaries may quote it.
  const SessionRef ref{session.host, session.id};
  constexpr store::Gap passed{.stage = store::GapStage::passed};
  const store::GapStage stage = store::find_gap(db, ref).value_or(passed).stage;
  store::extend_gap(db, ref,
                    {current_time(), stage == passed.stage ? store::GapStage::read : stage});

  const SessionState before = store::load_state(db, session);
  SessionState after = before;
  after.work = withdraw(before.work, matching, tally);
  store::save_state(db, before, after);

  WithdrawText::Result uncounted;
  store::rewrite_earlier_tasks(
      db, session, [&](Task task) { return withdraw(std::move(task), matching, uncounted); });
  store::rewrite_texts(db, session, [&](const std::string& text, bool of_thread) {
    return without_mentions(of_thread ? without_entries(text, matching) : text, matching);
  });
  store::clear_mentions(db, session, matching);

  TrackerState tracked = store::load_tracker(db, session);
  const auto holds_it = [&](const auto& part) { return any_string_holds(encode(part), matching); };
  if (!holds_it(tracked)) return;
  std::erase_if(tracked.calls, holds_it);
  if (holds_it(tracked.closing_words)) tracked.closing_words.clear();
  if (holds_it(tracked.first_request)) tracked.first_request.reset();
  store::save_tracker(db, session, tracked);
}

}  // namespace

WithdrawText::Result withdraw_everywhere(Database& db, const WithdrawText::Params& params) {
  require_session(db, params.session);
  const std::vector<SessionRef> all = sharing_work_with(db, params.session);
  WithdrawText::Result tally;
  store::on_each_medium(db, [&] {
    Transaction transaction(db);
    for (const SessionRef& ref : all) {
      if (const std::optional<Session> session = store::find_session(db, ref))
        withdraw_from(db, *session, params.matching, tally);
    }
    store::note_removal(db);
    transaction.commit();
  });
  const Database::On disk(db, Medium::disk);
  store::empty_log(db);
  store::rewrite_if_small(db);
  store::remove_moved_aside(db.file());
  return tally;
}

WithdrawText::Result foresee_withdrawal(Database& db, const WithdrawText::Params& params) {
  require_session(db, params.session);
  WithdrawText::Result tally{.texts = std::vector<std::string>()};
  for (const SessionRef& ref : sharing_work_with(db, params.session)) {
    store::on_each_medium(db, [&] {
      if (const std::optional<Session> session = store::find_session(db, ref))
        withdraw(store::load_state(db, *session).work, params.matching, tally);
    });
  }
  return tally;
}

}  // namespace reprise
