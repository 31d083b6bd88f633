#include "daemon/rpc/masking.hpp"

#include <algorithm>
#include <iterator>

#include "base/secrets/credentials.hpp"
#include "base/secrets/mask.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/folding.hpp"
#include "base/text/lists.hpp"
#include "daemon/session/markup.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/state.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_sessions_with_values = 256;
constexpr std::size_t most_value_bytes = std::size_t{32}
                                         << 10U;  ///< Of one session, unless sought.
/// A hook may read for 0.9 s, and must still do its own work.
constexpr std::chrono::milliseconds longest_rereading{400};

template <class Take>
void for_each_credential(const json::value& value, const Take& take) {
  for (const std::string_view text : strings_in(value))
    std::ranges::for_each(credentials_in(text, TextKind::command), take);
}

/// Gives each string that has a mask to `change`, and puts the result in its place.
template <class Change>
void change_masked(json::value& value, const Change& change) {
  if (!first_mask(text_of(value)).empty()) value = change(text_of(value));
  if (json::array* elements = value.if_array()) {
    for (json::value& each : *elements) change_masked(each, change);
  } else if (json::object* members = value.if_object()) {
    for (auto& each : *members) change_masked(each.value(), change);
  }
}

json::value unmasked(json::value answer,
                     const std::map<std::string, std::string, std::less<>>& values) {
  const auto value_of = [&values](std::string_view mask) -> std::optional<std::string_view> {
    const auto known = values.find(mask);
    if (known == values.end() || known->second.empty()) return std::nullopt;
    return known->second;
  };
  if (member(answer, "injections").is_array()) {
    for (json::value& each : answer.at("injections").as_array())
      change_masked(each.at("text"),
                    [&](std::string_view it) { return unmasked_payload(it, value_of); });
  }
  change_masked(answer, [&](std::string_view text) {
    return replace_masks(text, [&](std::string_view mask) {
      return std::string(value_of(mask).value_or(mask_stars));
    });
  });
  return answer;
}

}  // namespace

json::value Masking::around_fact(std::string_view method, const json::value& params,
                                 const Router::Handler& handler) {
  if (method == ReportEvents::method && !is_withholding_) {
    if (std::optional<json::value> answer = reread(params)) return std::move(*answer);
  }
  json::value answer;
  learn(params, values_masked_by([&] {
          const std::optional<json::value> masked = with_texts_masked(method, params);
          answer = handler(masked ? *masked : params);
        }));
  return unmasked(std::move(answer), values_of(key_in(params)));
}

json::value Masking::around_call(std::string_view method, const json::value& params,
                                 const Router::Handler& handler) {
  const SessionKey session = key_in(params);
  if (method == WithdrawText::method) return withdraw(params, handler);
  if (method == DeleteSession::method) sessions_.erase(session);
  json::value answer;
  learn(params, values_masked_by([&] { answer = handler(params); }));
  const bool is_own = member(params, "as_typed") == true;
  answer = unmasked(std::move(answer), is_own ? values_of(session) : no_values_);
  const auto seen = method == GetCursor::method ? sessions_.find(session) : sessions_.end();
  if (seen != sessions_.end() && seen->second.reads_on()) answer.as_object().erase("cursor");
  return answer;
}

void Masking::Seen::add(std::string_view value) {
  std::string mask = mask_for(value);
  if (wanted.erase(mask) == 0 && bytes + value.size() >= most_value_bytes) return;
  const auto [known, is_new] = values.try_emplace(std::move(mask), value);
  if (is_new) bytes += known->first.size() + value.size();
  if (known->second != value) known->second.clear();
}

Masking::SessionKey Masking::key_in(const json::value& params) {
  return SessionKey(text_of(member(params, "session", "host")),
                    text_of(member(params, "session", "id")));
}

Masking::Seen& Masking::seen_by(const SessionKey& session) {
  Seen& seen = sessions_[session];
  seen.used = Clock::now();
  const auto last_use = [](const auto& each) { return each.second.used; };
  if (sessions_.size() > most_sessions_with_values)
    sessions_.erase(std::ranges::min_element(sessions_, {}, last_use));
  return seen;
}

const Masking::Values& Masking::values_of(const SessionKey& session) const {
  const auto seen = sessions_.find(session);
  return seen != sessions_.end() ? seen->second.values : no_values_;
}

std::set<std::string> Masking::stored_masks(const SessionKey& session) const {
  std::optional<Session> stored = store::find_session(db_, {session.first, session.second});
  if (!stored) return {};
  const SessionState state = store::load_state(db_, std::move(*stored), store::Texts::with);
  std::set<std::string> masks;
  const auto add = [&masks](std::string_view text) {
    replace_masks(text, [&masks](std::string_view mask) { return *masks.emplace(mask).first; });
  };
  add(serialize_json(encode(state.work.task)));
  for (const Message& each : state.work.words.messages)
    add(each.text + ' ' + each.about.value_or(""));
  for (const Pin& each : state.work.pins) add(each.info.text.value_or(""));
  for (const LoadedSkill& each : state.work.skills) add(each.copy.body);
  for (const TrackedInjection& each : state.context.injections) add(each.injection.text);
  return masks;
}

void Masking::learn(const json::value& params, const std::vector<std::string>& masked) {
  if (is_withholding_) return;
  const SessionKey session = key_in(params);
  const auto add = [&](std::string_view value) { seen_by(session).add(value); };
  // A handler may also mask another session's text, as for `continue`.
  const std::vector<std::string_view> given =
      masked.empty() ? std::vector<std::string_view>() : strings_in(params);
  for (const std::string& value : masked) {
    const auto has_it = [&](std::string_view it) { return it.find(value) != std::string::npos; };
    if (std::ranges::any_of(given, has_it)) add(value);
  }
  // A fork has seen what its source had.
  const auto inherit = [&](const json::value& holder) {
    const auto source = optional_text(member(holder, "source"));
    if (!source) return;
    const Values inherited = values_of({session.first, *source});
    for (const auto& [mask, value] : inherited) add(value);
  };
  inherit(params);
  for (const json::value& event : elements_of(member(params, "events"))) {
    inherit(event);
    // A skill is masked on another thread.
    if (member(event, "type") == "instructions") for_each_credential(member(event, "text"), add);
  }
}

std::optional<json::value> Masking::reread(const json::value& params) {
  const SessionKey session = key_in(params);
  const json::value& from = member(params, "from");
  if (from.is_null() && !sessions_.contains(session)) return std::nullopt;
  Seen& seen = seen_by(session);
  const bool has_cursor = !member(params, "to").is_null();
  const bool has_more = member(params, "more") == true;
  if (seen.rereads_until ? !has_cursor && !has_more : !begin_rereading(params, seen))
    return std::nullopt;

  ReportEvents::Result result;
  GetCursor::Result& stored =
      result.moved.emplace(stream_.cursor({{session.first, session.second}}));
  result.epoch = stored.epoch;
  if (stored.cursor == from) {
    stored.cursor.reset();
    if (seen.reads_on()) return encode(result);
    seen.rereads_until.reset();  // Its reader has gone.
    return std::nullopt;
  }
  for_each_credential(member(params, "events"), [&seen](std::string_view value) {
    if (seen.wanted.contains(mask_for(value))) seen.add(value);
  });
  if (has_cursor && has_more && member(params, "deliver") != false && seen.reads_on()) {
    result.moved.reset();
  } else {
    seen.rereads_until.reset();
  }
  return encode(result);
}

bool Masking::begin_rereading(const json::value& params, Seen& seen) {
  const auto is_compaction = [](const json::value& it) {
    return member(it, "type") == "compaction_ended";
  };
  if (std::ranges::any_of(elements_of(member(params, "events")), is_compaction))
    seen.has_looked = false;
  const bool takes_payload = is_one_of(text_of(member(params, "take")), "owed context");
  if (seen.has_looked || !takes_payload || member(params, "from").is_null() ||
      member(params, "deliver") == false)
    return false;
  seen.has_looked = true;
  seen.wanted.clear();
  for (const std::string& mask : stored_masks(key_in(params))) {
    if (!seen.values.contains(mask) && seen.sought.insert(mask).second) seen.wanted.insert(mask);
  }
  if (!seen.wanted.empty()) seen.rereads_until = Clock::now() + longest_rereading;
  return !seen.wanted.empty();
}

/// A credential is withdrawn by its mask, since that is what is stored.
json::value Masking::withdraw(json::value params, const Router::Handler& handler) {
  auto total = decode<WithdrawText::Result>(handler(params));
  const SessionKey session = key_in(params);
  const std::string text(text_of(member(params, "matching")));
  const std::string as_masked = mask_text(text) + ' ' + mask_for(text);
  const Values values = values_of(session);
  for (const std::string& mask : stored_masks(session)) {
    const auto known = values.find(mask);
    if (!holds(as_masked, mask) && (known == values.end() || !holds(known->second, text))) continue;
    params.at("matching") = mask;
    auto more = decode<WithdrawText::Result>(handler(params));
    total.messages += more.messages;
    total.commands += more.commands;
    total.findings += more.findings;
    std::ranges::move(more.pins, std::back_inserter(total.pins));
    for (const std::string& each : more.texts.value_or(std::vector<std::string>())) {
      if (total.texts) add_once(*total.texts, each);
    }
  }
  return unmasked(encode(total), no_values_);
}

}  // namespace reprise
