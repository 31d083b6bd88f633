#include "daemon/replay/ledger.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/store/announcements.hpp"
#include "daemon/store/facts.hpp"
#include "daemon/store/gaps.hpp"
#include "daemon/store/injections.hpp"
#include "daemon/store/removal.hpp"
#include "daemon/store/sessions.hpp"

namespace reprise {
namespace {

/// The answer's injections, or null if it is no Replay.
json::array* injections_of(json::value& answer) {
  json::value* injections = answer.as_object().if_contains("injections");
  return injections != nullptr ? &injections->as_array() : nullptr;
}

/// Their texts are stored already, so a stored answer has only their ids, and their anchors, which
/// change if they are owed again.
json::value with_injection_ids(json::value answer) {
  if (json::array* injections = injections_of(answer)) {
    for (json::value& each : *injections)
      each = json::array{member(each, "id"), member(each, "anchor")};
  }
  return answer;
}

}  // namespace

Notification event_about(std::string_view method, const Session& session) {
  return {std::string(method), session.host, session.id, session.directory, session.epoch};
}

json::value Ledger::record(const Entry& entry, const std::function<json::value(Fact&)>& apply) {
  const Timestamp now = current_time();
  const Timestamp time = std::min(now, entry.delivery.at.value_or(now));
  const bool deliver = entry.delivery.deliver.value_or(true);

  Transaction transaction(db_);
  Fact fact{.session = find_or_create(entry, time),
            .time = time,
            .key = entry.key,
            .call = entry.delivery.call,
            .deliver = deliver,
            .part = entry.delivery.part,
            .next_part = entry.delivery.next_part.value_or(false),
            .ticket = entry.ref.ticket,
            .notifies_as = entry.method};
  const Settings& settings = settings_.for_host(fact.session.host);
  const bool has_screen =
      deliver && fact.part.value_or(1) == 1 && !fact.session.parent && !entry.ref.parent;
  fact.announces = has_screen && settings.replay.announce;
  fact.keeps_summaries = settings.replay.user_words && !store::find_gap(db_, entry.ref);
  std::optional<json::value> answer = earlier_answer(entry, fact.session);
  if (answer && deliver) return std::move(*answer);

  // A payload is taken back by its call, so one without an id needs a stand-in. No id is empty.
  if (!deliver && !fact.call) fact.call = "";
  if (!answer) {
    const std::string project = fact.session.project;
    fact.session = places_.updated(std::move(fact.session), entry.ref);
    if (settings.off.covers(fact.session.directory) || settings.off.covers(fact.session.project))
      throw RpcError(ErrorCode::turned_off, "off.folders turns Reprise off in this folder");
    places_.follow_rename(fact.session, project);
    fact.session.updated = std::max(fact.session.updated, time);
    fact.repeat = fact.key && !entry.handler_keeps_key &&
                  !store::claim_key(db_, fact.session, entry.method, *fact.key);
    answer = apply(fact);
    if (has_screen && entry.reaches_user && !answer->as_object().contains("moved"))
      add_notices(fact.session, answer->as_object());
    store::save_session(db_, fact.session);
  }

  // The emptied answer is the one that is kept. A daemon that wakes from a freeze reads the spool
  // and then the abandoned request itself, which must not carry the payload off to nobody.
  if (json::array* injections = injections_of(*answer); injections != nullptr && !deliver) {
    store::take_back(db_, fact.session, fact.call.value_or(""));
    store::take_back_announcement(db_, fact.session, fact.call.value_or(""));
    injections->clear();
    answer->as_object().erase("announcement");
  }
  const json::array* taken = injections_of(*answer);
  const bool has_payload = taken != nullptr && !taken->empty();
  const bool needs_answer = !entry.is_idempotent || !deliver || has_payload ||
                            answer->as_object().contains("announcement");
  if (entry.delivery.call && needs_answer) {
    store::save_call(db_, fact.session, *entry.delivery.call,
                     {std::string(entry.method), with_injection_ids(*answer)});
  }
  transaction.commit();
  // Asking for what is owed changes something only if there was something.
  if (entry.is_event || has_payload) events_.push_back(event_about(fact.notifies_as, fact.session));
  return std::move(*answer);
}

void Ledger::add_notices(Session& session, json::object& answer) {
  const auto add = [&answer](const std::string& line) {
    const std::string earlier(text_of(answer["announcement"]));
    answer["announcement"] = earlier.empty() ? line : earlier + ' ' + line;
  };
  if (const auto line = std::exchange(session.notice, std::nullopt)) add(*line);
  for (const std::optional<std::string>& line : {loss_, settings_.warning()}) {
    if (line && store::claim_key(db_, session, "notice", short_digest(*line))) add(*line);
  }
}

Session Ledger::find_or_create(const Entry& entry, Timestamp time) {
  if (entry.delivery.at && store::forgotten_since(db_, entry.ref, time)) {
    throw unknown_session(entry.ref);
  }
  if (std::optional<Session> known = store::find_session(db_, entry.ref)) return std::move(*known);
  if (entry.ref.directory) return store::create_session(db_, entry.ref, time);
  if (!entry.is_event) throw unknown_session(entry.ref);
  throw bad_field("session.directory",
                  fmt::format("needed, since there is {} yet", unknown_session(entry.ref).what()));
}

std::optional<json::value> Ledger::earlier_answer(const Entry& entry, const Session& session) {
  if (!entry.delivery.call) return std::nullopt;
  std::optional<store::AnsweredCall> earlier = store::find_call(db_, session, *entry.delivery.call);
  if (!earlier) return std::nullopt;
  if (earlier->method != entry.method) {
    throw bad_field("call", fmt::format("this id was already used for {}", earlier->method));
  }
  if (json::array* injections = injections_of(earlier->answer)) {
    for (json::value& each : *injections) {
      // Format 1 stored the id alone.
      Injection injection =
          store::find_injection(db_, (each.is_array() ? each.at(0) : each).as_int64());
      if (each.is_array()) injection.anchor = optional_text(each.at(1));
      each = encode(injection);
    }
  }
  return std::move(earlier->answer);
}

}  // namespace reprise
