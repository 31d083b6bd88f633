#include "daemon/session/words.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lists.hpp"
#include "proto/redaction.hpp"

namespace reprise {

void Standing::add(Answer answer) {
  if (!answers.empty() && answers.back().turn == answer.turn) answers.pop_back();
  answers.push_back(std::move(answer));
  keep_last(answers, 2);
}

std::span<const Message> Words::running_turn() const {
  auto first = messages.end();
  while (first != messages.begin()) {
    const Message& earlier = *std::prev(first);
    if (earlier.at <= turn_ended || earlier.carried_over) break;
    --first;
    if (!earlier.joins_turn) break;
  }
  return {first, messages.end()};
}

void Words::end_running_turn(TurnEnding ending) {
  for (Message& message : std::span(messages).last(running_turn().size()))
    message.ending = message.ending.value_or(ending);
}

void Words::end_latest_turn(TurnEnding ending, bool led_to_work) {
  const auto opening =
      std::ranges::find(messages.rbegin(), messages.rend(), false, &Message::joins_turn);
  if (opening == messages.rend()) return;
  const auto first = std::ranges::lower_bound(messages, opening->at, {}, &Message::at);
  for (Message& message : std::span(first, messages.end())) {
    if (message.ending || message.carried_over) continue;
    message.ending = ending;
    message.led_to_work = led_to_work;
  }
}

const Message* Words::plan() const {
  const auto latest =
      std::ranges::find(messages.rbegin(), messages.rend(), MessageForm::plan, &Message::form);
  return latest != messages.rend() ? &*latest : nullptr;
}

bool Words::is_news(const Message& message) const {
  return std::ranges::find(messages, message.id, &Message::id) == messages.end() &&
         std::ranges::none_of(undone, [&](UndoneTurns turns) { return turns.has(message.at); });
}

void Words::add(Message message) {
  constexpr std::size_t most_messages = 1000;
  constexpr std::size_t most_bytes = std::size_t{128} << 10U;
  constexpr std::int64_t glimpse = 400;        // A weight.
  constexpr std::size_t glimpse_bytes = 1000;  // More than that can come to.
  const auto place = std::ranges::upper_bound(messages, message.at, {}, &Message::at);
  messages.insert(place, std::move(message));
  if (messages.size() < 3) return;

  // The opening request and the latest one stay.
  const std::span between = std::span(messages).subspan(1, messages.size() - 2);
  const auto size_of = [](const Message& each) {
    return each.form == MessageForm::plan ? 0 : each.text.size();  // A plan comes whole.
  };
  std::size_t bytes = 0;
  for (const Message& each : between) bytes += size_of(each);
  while (bytes > most_bytes) {
    std::string& longest = std::ranges::max_element(between, {}, size_of)->text;
    bytes -= longest.size();
    longest = longest.size() > glimpse_bytes ? without_middle(longest, glimpse, cut_mark) : "";
    bytes += longest.size();
  }
  if (messages.size() <= most_messages) return;
  const auto oldest = std::ranges::find(between, Fidelity::as_recorded, &Message::fidelity);
  messages.erase(messages.begin() + 1 + (oldest != between.end() ? oldest - between.begin() : 0));
}

Message message_from(const ReportedMessage& reported, Timestamp now) {
  const UserWords& words = reported.words;
  const Timestamp at = words.at.value_or(now);
  const std::string fingerprint = words.fingerprint ? *words.fingerprint : short_digest(words.text);
  return {.id = words.id.value_or(fmt::format("{}:{}", at, fingerprint)),
          .at = std::min(now, at),
          .text = words.text,
          .fingerprint = fingerprint,
          .fidelity = words.fidelity.value_or(Fidelity::as_recorded),
          .joins_turn = words.joins_turn.value_or(false),
          .form = reported.form,
          .about = reported.about,
          .ending = reported.form == MessageForm::shell_command
                        ? std::optional(TurnEnding::answered)
                        : std::nullopt};
}

}  // namespace reprise
