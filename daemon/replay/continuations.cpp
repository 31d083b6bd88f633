#include "daemon/replay/continuations.hpp"

#include <random>

#include <fmt/core.h>

#include "base/secrets/mask.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"
#include "daemon/replay/outbox.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/replay/state_change.hpp"
#include "daemon/session/transitions.hpp"
#include "daemon/store/announcements.hpp"
#include "daemon/store/compactions.hpp"
#include "daemon/store/continuations.hpp"
#include "daemon/store/media.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/tracking.hpp"

namespace reprise {
namespace {

/// A session that Reprise meets for the first time may have a history all the same.
bool is_new(const Session& session) {
  return !session.has_begun && !session.parent && !session.resumed && session.epoch == 0 &&
         session.usage.input_tokens == 0;
}

std::string new_ticket() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

/// Masked, and without what the summarizer wrote around it, such as its reasoning.
std::string summary_to_pass_on(std::string_view summary) {
  constexpr std::int64_t heaviest = 48'000;
  for (const std::string_view tag : {"summary>", "state_snapshot>"}) {
    const std::size_t start = summary.find(std::string("<").append(tag));
    const std::size_t end = summary.rfind(std::string("</").append(tag));
    if (start < end && end != std::string_view::npos &&
        trim(summary.substr(end)).size() == tag.size() + 2)
      summary = summary.substr(0, end).substr(start + tag.size() + 1);
  }
  return mask_text(without_middle(trim(summary), heaviest, "\n[...]\n"));
}

}  // namespace

Continuation Continuations::offer(const OfferContinuation::Params& params) {
  const Session session = require_session(db_, params.session);
  const Timestamp now = current_time();
  if (params.with_ticket == true) return store::add_ticket(db_, session, new_ticket(), now);
  store::add_continuation(db_, session, params.to, now);
  return store::continuation_in(db_, session.project, now).value_or(Continuation());
}

CancelContinuation::Result Continuations::cancel(const CancelContinuation::Params& params) {
  const std::string project = places_.project_at(normal_directory("directory", params.directory));
  CancelContinuation::Result result{store::continuation_in(db_, project, current_time())};
  store::remove_continuation(db_, project);
  return result;
}

ListContinuations::Result Continuations::list(const Nothing& /*params*/) {
  return {store::continuations(db_, current_time())};
}

Replay Continuations::preview(const SessionParams& params) {
  const Session source = require_session(db_, params.session);
  const Session reader{.directory = source.directory,
                       .project = source.project,
                       .trusted = source.trusted,
                       .setup = source.setup};
  const Workspace workspace = workspaces_.of(reader);
  const PlanInputs usual = workspace.plan_inputs(db_, reader);
  // It has no tool of Reprise's, and may well have skills of its own.
  static constexpr HostProfile any_agent{
      .catalog = CatalogMode::off, .loads_by_file = true, .wording = wording_for_files};
  const PlanInputs inputs{.catalog = usual.catalog,
                          .settings = usual.settings,
                          .profile = any_agent,
                          .read_skill = usual.read_skill,
                          .read_pins = usual.read_pins,
                          .state_of_file = usual.state_of_file,
                          .offer = usual.offer};
  return as_preview(taken_over({.session = reader}, source, inputs));
}

void Continuations::take_if_waiting(Fact& fact, const PlanInputs& inputs) {
  const Session& session = fact.session;
  if (session.parent) return;
  const std::string ticket = fact.ticket.value_or("");
  if (const auto source =
          fact.ticket ? store::session_of_ticket(db_, ticket, current_time()) : std::nullopt) {
    if (is_new(session)) {
      take(fact, *source, inputs);
    } else {
      fact.session.notice =
          "Reprise has not brought the work, since only a new session can continue it.";
    }
    return store::remove_ticket(db_, ticket);
  }
  if (!is_new(session) || session.attended == false) return;
  const auto waiting = store::continuation_in(db_, session.project, current_time());
  if (!waiting || waiting->to.value_or(session.host) != session.host) return;
  if (waiting->host == session.host && waiting->id == session.id) return;
  take(fact, {waiting->host, waiting->id}, inputs);
  store::remove_continuation(db_, session.project);
}

void Continuations::take(Fact& fact, const SessionRef& source, const PlanInputs& inputs) {
  StateChange change(db_, fact);
  Outcome outcome = [&] {
    const Database::On on(db_, store::medium_of(db_, source));
    return taken_over(change.before(), require_session(db_, source), inputs);
  }();
  change.commit(std::move(outcome.state));
  store::save_continued(
      db_, fact.session,
      {.host = source.host, .id = source.id, .time = fact.time, .omitted = outcome.omitted});
  store::make_announcement_due(db_, fact.session);
}

Outcome Continuations::taken_over(SessionState state, const Session& source,
                                  const PlanInputs& inputs) {
  SessionState earlier = store::load_state(db_, source);
  // Older hosts write no end of a turn, but a turn that is cut off does not end in an answer.
  if (store::load_tracker(db_, source).stage == TurnStage::speaking)
    earlier.work.words.end_running_turn(TurnEnding::answered);
  std::optional<std::string> summary = store::latest_summary(db_, source);
  // The hook that screens such messages screens the summary too, and only in its own host.
  if (std::ranges::count(earlier.work.words.messages, Fidelity::unscreened, &Message::fidelity) > 0)
    summary.reset();
  if (summary) summary = summary_to_pass_on(*summary);
  return take_over(std::move(state), std::move(earlier), std::move(summary), inputs);
}

}  // namespace reprise
