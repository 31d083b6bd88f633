#include "daemon/session/user_messages.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "base/text/excerpts.hpp"
#include "base/text/folding.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/names.hpp"
#include "base/text/tokens.hpp"
#include "daemon/session/rewind.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

/// What has come of a message that asks for a change of the pins.
struct Obedience {
  bool is_done = false;
  std::string line;  ///< For the user.
};

Obedience pin_by_message(Work& work, Message& message, std::string_view text,
                         const PinSettings& settings, std::span<const Pin> wider_pins) {
  Pin pin{.info = {.scope = PinScope::session, .text = std::string(text)}};
  std::vector<Pin> all(wider_pins.begin(), wider_pins.end());
  all.insert(all.end(), work.pins.begin(), work.pins.end());
  pin.info.name = made_up_name(pin, all);
  const auto has_name = [&](const Pin& each) { return each.info.name == pin.info.name; };
  if (std::ranges::any_of(work.pins, has_name))
    return {true, fmt::format("Reprise has that pinned already, as {}.", pin.info.name)};

  std::int64_t tokens = estimate_tokens(text);
  for (const Pin& other : all) {
    if (other.info.author == Author::user) tokens += estimate_tokens(other.info.text.value_or(""));
  }
  if (tokens > settings.total_tokens) {
    return {false, fmt::format("Reprise did not pin that: the pins would have {} tokens, and "
                               "pins.total_tokens is {}.",
                               tokens, settings.total_tokens)};
  }
  if (count_own(all) >= most_pins)
    return {false, fmt::format("Reprise did not pin that: there are {} pins already.", most_pins)};
  message.pin = pin.info.name;
  work.pins.push_back(std::move(pin));
  return {true, fmt::format("Reprise pinned {} for this session.", message.pin.value_or(""))};
}

/// By its name or its text, else by words that only one pin has. With no words, the latest.
std::vector<Pin>::const_iterator pin_meant(const std::vector<Pin>& pins, std::string_view words) {
  const std::string wanted = folded(one_line(words));
  const auto text_of_pin = [](const Pin& pin) { return one_line(pin.info.text.value_or("")); };
  const auto is_exactly = [&](const Pin& pin) {
    return folded(pin.info.name) == wanted || folded(text_of_pin(pin)) == wanted;
  };
  if (const auto exact = std::ranges::find_if(pins, is_exactly); exact != pins.end()) return exact;
  const auto has_words = [&](const Pin& pin) {
    return pin.info.author == Author::user && holds(text_of_pin(pin), wanted);
  };
  const auto latest = std::ranges::find_if(std::views::reverse(pins), has_words);
  const bool is_ambiguous = !wanted.empty() && std::ranges::count_if(pins, has_words) > 1;
  return latest == pins.rend() || is_ambiguous ? pins.end() : std::prev(latest.base());
}

Obedience unpin_by_message(Work& work, Message& message, std::string_view words,
                           std::span<const Pin> wider_pins) {
  const auto pin = pin_meant(work.pins, words);
  if (pin != work.pins.end()) {
    const std::string name = pin->info.name;
    message.unpinned = {name,           pin->info.author, pin->info.text,
                        pin->info.file, pin->real_path,   pin->info.before};
    work.pins.erase(pin);
    return {true, fmt::format("Reprise unpinned {}.", name)};
  }
  const std::vector<Pin> wider(wider_pins.begin(), wider_pins.end());
  if (const auto other = pin_meant(wider, words); other != wider.end() && !is_blank(words)) {
    return {false,
            fmt::format("Reprise unpinned nothing: {} is not only this session's, so it takes "
                        "`reprise unpin` in a terminal.",
                        other->info.name)};
  }
  std::vector<std::string> names;
  names.reserve(work.pins.size());
  for (const Pin& each : work.pins) names.push_back(each.info.name);
  if (names.empty())
    return {false, "Reprise unpinned nothing: this session has no pin of its own."};
  keep_last(names, 5);
  return {false, fmt::format("Reprise unpinned nothing: no pin alone has those words. Name one, "
                             "such as {}.",
                             comma_separated(names))};
}

/// Nothing for a message that asks for no such change.
std::optional<Obedience> obey(Work& work, Message& message, const PinSettings& settings,
                              std::span<const Pin> wider_pins) {
  const std::optional<PinRequest> request = pin_request_in(message.text);
  if (!request || message.form != MessageForm::prompt) return std::nullopt;
  const std::string text = without_controls(request->text);
  if (request->removes) return unpin_by_message(work, message, text, wider_pins);
  // A pin is shown outside its session too, where the hook that screens this one does not run.
  if (message.fidelity == Fidelity::unscreened)
    return Obedience{
        false, "Reprise did not pin that: a hook of yours may redact it. See `reprise doctor`."};
  return pin_by_message(work, message, text, settings, wider_pins);
}

/// A message that is reported again, as rewritten to nothing, was not the user's after all. The
/// new one takes its place and its fingerprint, by which recall leaves it out.
Work take_back(Work work, Message& message) {
  const auto is_nothing = [](const Message& each) {
    return each.text.empty() && each.fidelity == Fidelity::rewritten;
  };
  if (!is_nothing(message)) return work;
  const auto known = std::ranges::find(work.words.messages, message.id, &Message::id);
  if (known == work.words.messages.end() || is_nothing(*known)) return work;
  message.fingerprint = known->fingerprint;
  const UndoneTurns undone{known->at - 1, known->at};
  return rewind_words(std::move(work), undone);
}

}  // namespace

SessionState add_user_messages(SessionState state, std::vector<Message> messages,
                               const Settings& settings, std::span<const Pin> wider_pins) {
  Work& work = state.work;
  std::optional<std::string> told;
  for (Message& message : messages) {
    work = take_back(std::move(work), message);
    if (!work.words.is_news(message)) continue;
    for (LoadedSkill& skill : work.skills) {
      if (skill.idle_epochs > 0 && holds_word(message.text, skill.copy.name)) skill.idle_epochs = 0;
    }
    const std::optional<Obedience> outcome = obey(work, message, settings.pins, wider_pins);
    const bool is_obeyed = outcome && outcome->is_done;
    // A record that is read late has requests which were answered long ago.
    if (message.form == MessageForm::prompt && !message.joins_turn && !outcome &&
        state.session.notice == told)
      state.session.notice.reset();
    if (outcome) state.session.notice = told = outcome->line;
    if (is_obeyed || !settings.replay.user_words) message.text.clear();
    message.text = message_for_storage(message.text);
    if (message.text.empty()) message.about.reset();
    if (is_obeyed || !message.text.empty() || message.fidelity != Fidelity::as_recorded)
      work.words.add(std::move(message));
  }
  return state;
}

Work keep_only(Work work, std::span<const Message> messages) {
  const auto is_gone = [&](const Message& known) {
    return !known.carried_over &&
           std::ranges::find(messages, known.id, &Message::id) == messages.end();
  };
  if (std::erase_if(work.words.messages, is_gone) > 0) work.words.standing.answers.clear();
  return work;
}

}  // namespace reprise
