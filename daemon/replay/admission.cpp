#include "daemon/replay/admission.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <variant>

#include <boost/mp11.hpp>

#include "base/text/digest.hpp"
#include "daemon/store/gaps.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/threads.hpp"

namespace reprise {
namespace {

using store::Gap;
using store::GapStage;

template <class What>
bool is_event_of(const Event& event) {
  return event.as<What>() != nullptr;
}

/// Only the kinds that are listed here pass, so that a new kind stays out.
event::Any without_text(event::Any what) {
  using Textless =
      boost::mp11::mp_list<event::SessionDescribed, event::Injected, event::Usage, event::TurnEnded,
                           event::CompactionBegan, event::CompactionEnded, event::MessagesEdited,
                           event::Rewound, event::Forked, event::Resumed, event::Mark>;
  // It stays known, so that neither recall nor a second reading brings it back.
  if (const auto* message = std::get_if<event::UserMessage>(&what)) {
    return event::UserMessage{
        .fingerprint = message->fingerprint.value_or(short_digest(message->text)),
        .joins_turn = message->joins_turn,
        .fidelity = Fidelity::rewritten};
  }
  // The goal that it replaces no longer holds.
  if (std::holds_alternative<event::GoalChanged>(what)) return event::GoalChanged();
  const auto is_textless = []<class What>(const What&) {
    return boost::mp11::mp_contains<Textless, What>::value;
  };
  return std::visit(is_textless, what) ? std::move(what) : event::Mark();
}

/// A fork's record begins with a copy of its source's.
std::optional<Gap> gap_of(Database& db, const Session& session, const Events& events) {
  for (const Event& each : events) {
    const auto* forked = each.as<event::Forked>();
    if (const auto gap =
            forked != nullptr ? store::find_gap(db, {session.host, forked->source}) : std::nullopt)
      store::extend_gap(db, {session.host, session.id}, {gap->until, GapStage::passed});
  }
  return store::find_gap(db, {session.host, session.id});
}

/// In the first reading after a gap: the rows before the turn that Reprise is on for.
std::span<Event> before_new_turn(ReportEvents::Params& params, const Gap& gap) {
  Events& events = params.events;
  if (params.more == true) return events;
  const auto resume = std::ranges::find_if(events.rbegin(), events.rend(), [&](const Event& each) {
    return is_event_of<event::Resumed>(each) && !each.from_hook && each.at > gap.until;
  });
  if (resume != events.rend()) return {events.begin(), std::prev(resume.base())};
  const auto prompt = std::ranges::find_if(events.rbegin(), events.rend(), [](const Event& each) {
    return is_event_of<event::UserMessage>(each) && !each.from_hook;
  });
  if (prompt == events.rend() || (prompt->at && prompt->at <= gap.until)) return events;
  const bool is_new = std::ranges::any_of(events, is_event_of<event::PromptSubmitted>)
                          ? std::none_of(events.rbegin(), prompt, is_event_of<event::ModelMessage>)
                          : gap.stage == GapStage::closed;
  return {events.begin(), is_new ? std::prev(prompt.base()) : events.end()};
}

/// Returns the gap as this reading leaves it.
Gap blank_rows_in(Gap gap, ReportEvents::Params& params) {
  if (gap.stage != GapStage::passed) {
    for (Event& each : before_new_turn(params, gap)) {
      if (each.from_hook) continue;
      if (!each.at) each.what = without_text(std::move(each.what));
      if (gap.stage == GapStage::open)
        gap.until = std::clamp(each.at.value_or(0), gap.until, std::max(gap.until, current_time()));
    }
    const bool has_rows = !std::ranges::all_of(params.events, &Event::from_hook);
    if (params.more != true) gap.stage = has_rows ? GapStage::passed : GapStage::closed;
  }
  for (Event& each : params.events) {
    if (!each.from_hook && each.at && each.at <= gap.until)
      each.what = without_text(std::move(each.what));
  }
  return gap;
}

/// A message without its text would take back the stored one, as in a fork's copy of the record.
void spare_stored_messages(Database& db, const Session& session, Events& events) {
  const auto blank_in = [](const Event& each) {
    const auto* message = each.as<event::UserMessage>();
    return !each.from_hook && message != nullptr && message->text.empty() ? message : nullptr;
  };
  if (std::ranges::none_of(events, blank_in)) return;
  std::set<std::optional<std::string>> stored;
  const auto note_messages_of = [&](const Session& holder) {
    Work work;
    store::load_thread(db, holder, work);
    for (const Message& each : work.words.messages) stored.insert(each.fingerprint);
  };
  note_messages_of(session);
  for (const Event& each : events) {
    const auto* forked = each.as<event::Forked>();
    if (forked == nullptr) continue;
    if (const auto source = store::find_session(db, {session.host, forked->source}))
      note_messages_of(*source);
  }
  for (Event& each : events) {
    if (const auto* blank = blank_in(each); blank != nullptr && stored.contains(blank->fingerprint))
      each.what = event::Mark();
  }
}

}  // namespace

std::optional<ReportEvents::Params> admitted(Database& db, const Fact& fact,
                                             const ReportEvents::Params& params) {
  const Session& session = fact.session;
  std::optional<Gap> gap = gap_of(db, session, params.events);
  if (!gap &&
      (fact.keeps_summaries || std::ranges::none_of(params.events, is_event_of<event::Summarized>)))
    return std::nullopt;

  ReportEvents::Params rest = params;
  std::erase_if(rest.events, is_event_of<event::Summarized>);
  if (!gap || (gap->stage == GapStage::read && (params.from || !params.to))) return rest;
  if (gap->stage == GapStage::read) gap->stage = GapStage::closed;
  if (const Gap later = blank_rows_in(*gap, rest); later != gap || !params.from)
    store::extend_gap(db, {session.host, session.id}, later);
  spare_stored_messages(db, session, rest.events);
  return rest;
}

}  // namespace reprise
