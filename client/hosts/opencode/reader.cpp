#include "client/hosts/opencode/reader.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "base/text/lists.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::opencode {
namespace {

/// The first five are read. The others are the model's thoughts and OpenCode's bookkeeping.
constexpr std::string_view known_parts =
    "text file tool step-finish compaction reasoning step-start snapshot patch agent retry subtask";

Request request_of(const json::value& tokens) {
  Request request;
  request.cached_tokens = count_of(member(tokens, "cache", "read"));
  request.input_tokens = count_of(member(tokens, "input")) + request.cached_tokens.value_or(0) +
                         count_of(member(tokens, "cache", "write"));
  request.output_tokens =
      count_of(member(tokens, "output")) + count_of(member(tokens, "reasoning"));
  return request;
}

}  // namespace

void MessageReader::read(const Message& message) {
  const std::string_view role = text_of(member(message.info, "role"));
  const std::int64_t* created = member(message.info, "time", "created").if_int64();
  time_ = created != nullptr ? *created : 0;
  messages_.emplace_back(message.id, Events());
  if (role == "user") {
    read_prompt(message);
  } else {
    Answer answer{.is_summary = member(message.info, "summary") == true};
    for (const Message::Part& part : message.parts) read_part(part, answer);
    answer.is_summary ? end_compaction(message, std::move(answer.summary))
                      : end_step(message.info, answer);
  }
  add({event::Mark{}, fmt::format("{}:{}", time_, role)});
}

void MessageReader::read_prompt(const Message& message) {
  std::string bytes;
  json::array parts;
  for (const Message::Part& part : message.parts) {
    bytes += part.data;
    parts.push_back(parse_row(part.data));
  }
  sink_.next_row(bytes);
  for (Event& each : events_of_prompt(time_, parts)) {
    if (auto* words = std::get_if<event::UserMessage>(&each.what)) {
      if (turn_ == Turn::failed) add({event::TurnEnded{event::EndedBy::error}});
      words->joins_turn = std::exchange(turn_, Turn::running) == Turn::running;
    }
    add_content(std::move(each));
  }
  for (const json::value& part : parts) {
    note_kind(part);
    if (member(part, "type") == "compaction") tail_start_ = text_of(member(part, "tail_start_id"));
  }
}

void MessageReader::read_part(const Message::Part& stored, Answer& answer) {
  if (!sink_.next_row(stored.data)) {
    // The second row may be wanted by its number.
    if (!sink_.next_row(stored.data)) return;
    const Events events = events_of_call(stored.id, parse_row(stored.data));
    for (std::size_t i = 1; i < events.size(); ++i) add(events[i]);
    return;
  }
  const json::value part = parse_row(stored.data);
  const json::value& type = member(part, "type");
  note_kind(part);
  if (const auto text = optional_text(member(part, "text")); text && type == "text") {
    if (answer.is_summary) answer.summary += *text;
    if (!answer.is_summary) add({event::ModelMessage{*text}});
  }
  Request request = request_of(member(part, "tokens"));
  request.auxiliary = answer.is_summary;
  if (request.input_tokens + request.output_tokens > 0) add({event::Usage{request}, stored.id});

  answer.has_call = answer.has_call || type == "tool";
  answer.is_refused = answer.is_refused || refusal_of(part) == "";
  Events events = events_of_call(stored.id, part);
  if (!events.empty()) add_content(std::move(events.front()));
  sink_.next_row(stored.data);
  for (std::size_t i = 1; i < events.size(); ++i) add_content(std::move(events[i]));
}

void MessageReader::end_step(const json::value& info, const Answer& answer) {
  // A refusal ends the turn, unless it gives a reason.
  const bool is_stopped =
      answer.is_refused || member(info, "error", "name") == "MessageAbortedError";
  if (!is_stopped && member(info, "error").is_object()) {
    turn_ = Turn::failed;
  } else if (is_stopped || (member(info, "finish").is_string() && !answer.has_call)) {
    turn_ = Turn::over;
    add({event::TurnEnded{is_stopped ? event::EndedBy::user : event::EndedBy::model}});
  } else if (member(info, "finish").is_string()) {
    turn_ = Turn::running;
  }
}

void MessageReader::end_compaction(const Message& message, std::string summary) {
  const json::value& error = member(message.info, "error");
  if (error.is_object() || !member(message.info, "finish").is_string()) {
    const std::string name = optional_text(member(error, "name")).value_or("it was cut short");
    return add(
        {event::CompactionFailed{optional_text(member(error, "data", "message")).value_or(name)},
         message.id});
  }
  event::CompactionEnded ended;
  for (auto kept = std::ranges::find(messages_, tail_start_, &KnownMessage::first);
       kept != messages_.end(); ++kept)
    std::ranges::copy(kept->second, std::back_inserter(ended.kept));
  add({std::move(ended), message.id});
  add({event::Summarized{std::move(summary)}});
}

void MessageReader::note_kind(const json::value& part) {
  const std::string kind(text_of(member(part, "type")));
  if (!part.is_object()) return add({event::RowSkipped{.cause = event::SkipCause::unreadable}});
  if (!is_one_of(kind, known_parts)) add({event::RowSkipped{.kind = kind}});
}

void MessageReader::add(Event event) {
  event.at = time_;
  sink_.add(std::move(event));
}

void MessageReader::add_content(Event event) {
  messages_.back().second.push_back(event);
  add(std::move(event));
}

}  // namespace reprise::hosts::opencode
