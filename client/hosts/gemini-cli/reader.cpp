#include "client/hosts/gemini-cli/reader.hpp"

#include <algorithm>
#include <utility>

#include "base/text/lines.hpp"
#include "client/hosts/gemini-cli/reader_context.hpp"
#include "client/hosts/gemini-cli/reader_messages.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

/// For the event of a row that has no time. It then comes right after the one before.
constexpr Timestamp no_time = 0;

bool has_member(const json::value& row, std::string_view key) {
  return row.is_object() && row.as_object().contains(key);
}

/// As opposed to a notice on the screen, which the model is not given.
bool is_in_context(const json::value& row) {
  return member(row, "type") == "user" || member(row, "type") == "gemini";
}

bool is_no_setting(const json::value& row) {
  return !has_member(row, "$set");
}

bool begins_new_chat(const json::value& row) {
  return member(row, "$set", "sessionId").is_string();
}

bool is_opening(const json::value& row) {
  return member(row, "type") == "user" && text_parts(row).starts_with(opening_tag);
}

bool begins_with_summary(const json::value& row) {
  return member(row, "type") == "user" && after_opening(text_parts(row)).starts_with(snapshot_tag);
}

/// Whether a new history begins with a compaction's summary. A summarizer may think aloud before
/// the tag or leave it out, but the host always answers it with the same words.
bool is_compacted(std::span<const json::value> history) {
  return (!history.empty() && text_parts(history[0]).find(snapshot_tag) != std::string::npos) ||
         (history.size() > 1 &&
          text_parts(history[1]) == "Got it. Thanks for the additional context!");
}

std::optional<std::string> workspace_in(std::string_view opening) {
  constexpr std::string_view lead = "**Workspace Directories:**\n  - ";
  const std::size_t at = opening.find(lead);
  if (at == std::string_view::npos) return std::nullopt;
  opening.remove_prefix(at + lead.size());
  return std::string(take_line(opening));
}

event::Usage usage_of(const json::value& answer) {
  const json::value& tokens = member(answer, "tokens");
  return {
      {.input_tokens = count_of(member(tokens, "input")),
       .output_tokens = count_of(member(tokens, "output")) + count_of(member(tokens, "thoughts")),
       .cached_tokens = count_of(member(tokens, "cached")),
       .model = optional_text(member(answer, "model"))}};
}

}  // namespace

void TranscriptReader::read(const json::value& row, std::int64_t start, Events& out) {
  user_text = {};
  if (has_member(row, "sessionId")) {
    state = {};
    if (member(row, "kind") == "subagent") state.is_subagent = true;
    return;
  }
  // A reading that begins further on has missed the opening.
  if (state.phase == Phase::opening && member(row, "type") == "gemini") state.phase = Phase::live;
  if (!follow_rewrite(row, start, out)) return;
  const std::optional<std::string> id = optional_text(member(row, "id"));
  if (!id) return read_edit(row, out);

  if (id != state.answer) out.push_back({event::Mark(), id});
  const std::string_view type = text_of(member(row, "type"));
  if (type == "user") {
    read_user_row(row, start, out);
  } else if (type == "gemini") {
    read_answer(row, start, out);
  } else if (type == "info" || type == "warning" || type == "error") {
    read_notice(text_of(member(row, "content")), out);
  } else {
    out.push_back({event::RowSkipped{.kind = std::string(type)}});
  }
}

bool TranscriptReader::skim(std::string_view line, std::int64_t /*start*/, Events& out) {
  constexpr std::string_view id_lead = R"({"id":")";
  if (state.phase != Phase::live) return false;
  if (line.starts_with(R"({"$set":{"lastUpdated":)")) return true;
  const std::string_view start = line.substr(0, 300);
  const auto has = [&](std::string_view part) {
    return start.find(part) != std::string_view::npos;
  };
  const bool is_result = has(R"("content":[{"functionResponse":)");
  if (!line.starts_with(id_lead) || !(is_result || has(R"("type":"gemini")"))) return false;
  line.remove_prefix(id_lead.size());
  out.push_back({event::Mark(), std::string(line.substr(0, line.find('"')))});
  return true;
}

bool TranscriptReader::follow_rewrite(const json::value& row, std::int64_t start, Events& out) {
  const bool is_same_chat = state.phase == Phase::saved_copies || state.phase == Phase::same_copies;
  if (state.phase == Phase::copies || is_same_chat) {
    // Only the copies that a new chat starts with have no times set between them.
    if (is_same_chat && has_member(member(row, "$set"), "lastUpdated")) return false;
    if (is_in_context(row) && !has_member(row, "tokens")) return false;
    end_copies(start, out);
    if (has_member(row, "$patch")) return false;
  }
  if (state.phase == Phase::new_chat && !follow_new_chat(row, start, out)) return false;
  if (state.phase == Phase::live && is_opening(row)) {
    const bool is_same = repeats_history(record, {state.context_from, start});
    state.phase = is_same ? Phase::same_copies : Phase::saved_chat;
    state.copies_from = start;
    if (is_same || !begins_with_summary(row)) return false;
  }
  if (state.phase != Phase::saved_chat || !is_no_setting(row)) return true;
  if (begins_with_summary(row)) {
    state.phase = Phase::saved_copies;
    state.copies_from = start;
    return false;
  }
  // The saved chat is all that there now is, so its messages are read as if they were new.
  out.push_back({event::Rewound(), std::nullopt, no_time});
  state = {.phase = Phase::live, .is_subagent = state.is_subagent, .context_from = start};
  return true;
}

bool TranscriptReader::follow_new_chat(const json::value& row, std::int64_t start, Events& out) {
  if (is_opening(row) && !begins_with_summary(row)) return false;
  // The host sets the time after each message that is new, but not after a copy.
  const auto is_any = [](const json::value&) { return true; };
  const json::value next = is_in_context(row) ? next_row(start, is_any) : json::value();
  if (next.is_null() ? begins_with_summary(row) : is_no_setting(next)) {
    state.phase = Phase::copies;
    state.copies_from = start;
    return false;
  }
  state.phase = Phase::live;
  out.push_back({event::Resumed(), std::nullopt, no_time});
  return true;
}

void TranscriptReader::end_copies(std::int64_t end, Events& out) {
  const std::vector<json::value> copies = messages_in(record, {state.copies_from, end});
  if (std::exchange(state.phase, Phase::live) == Phase::same_copies) {
    state.context_from = state.copies_from;
    state.is_edited = true;
  } else if (is_compacted(copies)) {
    const json::value& summary = copies.front();
    const std::optional<Timestamp> time = time_of(summary);
    out.push_back(
        {event::CompactionEnded{kept_by(copies)}, optional_text(member(summary, "id")), time});
    out.push_back({event::Summarized{std::string(after_opening(text_parts(summary)))}, {}, time});
    state.context_from = state.copies_from;
    state.is_edited.reset();
  } else {
    out.push_back({event::Resumed(), std::nullopt, no_time});
    state.is_edited = true;
  }
  for (const json::value& copy : copies)
    out.push_back({event::Mark(), optional_text(member(copy, "id")), no_time});
}

void TranscriptReader::read_edit(const json::value& row, Events& out) {
  if (has_member(row, "$set")) {
    // The other settings, such as the title and the time of the last change, are not the model's.
    if (!begins_new_chat(row)) return;
    if (state.phase == Phase::imported) state.is_edited = true;
    state.phase = Phase::new_chat;
    state.calls.clear();
  } else if (std::optional<std::string> first = optional_text(member(row, "$rewindTo"))) {
    out.push_back({event::Rewound{.to = std::move(first)}, std::nullopt, no_time});
    state.answer.reset();
    state.calls.clear();
    state.is_edited = true;
  } else if (has_member(row, "$patch")) {
    state.is_edited = true;
  } else if (!row.as_object().empty()) {
    out.push_back({event::RowSkipped{.kind = std::string(row.as_object().begin()->key())}});
  }
}

void TranscriptReader::read_user_row(const json::value& row, std::int64_t start, Events& out) {
  if (state.phase == Phase::opening) state.phase = Phase::live;
  if (is_opening(row)) {
    out.push_back({event::SessionDescribed{.directory = workspace_in(text_parts(row))}});
    return;
  }
  state.calls.clear();
  read_results(row, out);
  // A subagent's prompt is in its parent's call.
  if (state.is_subagent == true) return;
  user_text = {text_parts(row), start};
  if (reads_own_commands || !user_text.text.starts_with(own_command_lead)) read_user_text(row, out);
}

void TranscriptReader::read_answer(const json::value& row, std::int64_t start, Events& out) {
  const std::optional<std::string> id = optional_text(member(row, "id"));
  if (member(row, "tokens").is_object()) out.push_back({usage_of(row), id});
  const std::string text = text_parts(row);
  if (std::exchange(state.answer, id) != id) {
    state.calls.clear();
    if (!text.empty()) out.push_back({event::ModelMessage{text}, id});
  }
  read_calls(row, out);
  // The row with its calls follows at once. One without tokens is the host's own, or a copy.
  if (!text.empty() && state.calls.empty() && has_member(row, "tokens") &&
      !has_member(row, "toolCalls") &&
      member(next_row(start, is_no_setting), "id") != member(row, "id"))
    out.push_back({event::TurnEnded{event::EndedBy::model}});
}

void TranscriptReader::read_calls(const json::value& row, Events& out) {
  for (Event& each : calls_in(row)) {
    const std::string id = each.id.value_or("");
    if (std::ranges::count(state.calls, id, &Call::id) > 0) continue;
    const auto& call = std::get<event::ToolCall>(each.what);
    state.calls.push_back({id, call.tool, optional_text(member(call.arguments, "agent_name"))});
    out.push_back(std::move(each));
  }
  for (const json::value& call : elements_of(member(row, "toolCalls"))) {
    const auto known = std::ranges::find(state.calls, text_of(member(call, "id")), &Call::id);
    if (known == state.calls.end() || member(call, "result").is_null()) continue;
    if (!std::exchange(known->is_finished, true)) read_finished_call(call, record.files, out);
  }
}

/// Most notices say nothing of the conversation.
void TranscriptReader::read_notice(std::string_view text, Events& out) {
  constexpr std::string_view import_lead = "Imported session from ";
  if (text == "Request cancelled.") out.push_back({event::TurnEnded{event::EndedBy::user}});
  if (text.starts_with("[API Error: ")) out.push_back({event::TurnEnded{event::EndedBy::error}});
  if (state.phase != Phase::opening || !text.starts_with(import_lead)) return;
  state.phase = Phase::imported;
  const auto read_header = [&out](const json::value& header, std::int64_t) {
    if (std::optional<std::string> source = optional_text(member(header, "sessionId")))
      out.push_back({event::Forked{std::move(*source)}});
  };
  static_cast<void>(
      read_rows(record.files, directory / text.substr(import_lead.size()), {0, 1}, read_header));
}

std::optional<event::ContextTrimmed> TranscriptReader::take_trimming(std::int64_t end) {
  constexpr std::int64_t largest_context = std::int64_t{32} << 20U;  // As the rows have it.
  if (std::exchange(state.is_edited, std::nullopt) != true) return std::nullopt;
  const std::int64_t from = std::max(state.context_from, end - largest_context);
  return event::ContextTrimmed{kept_by(messages_in(record, {from, end}))};
}

bool TranscriptReader::is_last_message(std::int64_t start) const {
  return next_row(start, is_in_context).is_null();
}

json::value TranscriptReader::next_row(std::int64_t start,
                                       bool (*wanted)(const json::value&)) const {
  constexpr int most_rows = 100;
  json::value found;
  std::optional<std::int64_t> offset = start;
  const auto look = [&](std::string_view line, std::int64_t at) {
    if (json::value row = at > start ? parse_row(line) : json::value();
        row.is_object() && wanted(row))
      found = std::move(row);
  };
  for (int rows = 0; rows < most_rows && offset && found.is_null(); ++rows) {
    const std::int64_t from = *offset;
    offset = record.files.read_lines(record.path, {from, from + 1}, look);
    if (offset <= from) break;
  }
  return found;
}

}  // namespace reprise::hosts::gemini_cli
