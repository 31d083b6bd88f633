#include "client/hosts/copilot/reader.hpp"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/hosts/copilot/reader_kinds.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

std::string text_in(const json::value& data, const char* key) {
  return std::string(text_of(member(data, key)));
}

Request request_in(const json::value& usage) {
  return {.input_tokens = count_of(member(usage, "inputTokens")),
          .output_tokens = count_of(member(usage, "outputTokens")),
          .cached_tokens = count_of(member(usage, "cacheReadTokens"))};
}

void read_usage(const json::value& row, Events& out) {
  const json::value& usage = member(row, "data", "usage");
  const std::string_view purpose = text_of(member(usage, "interactionType"));
  Request request = request_in(usage);
  if (!purpose.empty() && !purpose.ends_with("agent") && !purpose.ends_with("user")) {
    request.auxiliary = true;
  } else {
    event::SessionDescribed session{.model = optional_text(member(usage, "model"))};
    if (const std::int64_t window = count_of(member(usage, "maxPromptTokens")))
      session.context_window = window;
    out.push_back({std::move(session)});
  }
  out.push_back({event::Usage{std::move(request)}, optional_text(member(row, "id"))});
}

void read_prompt(const json::value& row, Events& out) {
  const json::value& data = member(row, "data");
  if (std::optional<std::string> prompt = prompt_in(row)) {
    out.push_back({event::UserMessage{.text = std::move(*prompt),
                                      .joins_turn = member(data, "delivery") == "steering"},
                   optional_text(member(row, "id"))});
  }
  const std::string_view sent = text_of(member(data, "transformedContent"));
  if (const auto added = enclosed(sent, reminder_start, reminder_end))
    out.push_back({event::Injected{std::string(*added)}});
}

/// The rows that put a text into the context. A skill comes without its own.
void read_content(const json::value& row, const Files& files, StartedCalls& started, Events& out) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  if (type == "user.message") read_prompt(row, out);
  if (type.starts_with("skill.invoked")) out.push_back({skill_in(data)});
  if (type == "tool.execution_start") read_call(data, started, out);
  if (type == "tool.execution_complete") read_result(data, started, out);
  if (type != "system.notification") return;
  read_notification(data, out);
  read_discovery(row, files, out);
}

/// A truncation says only how many messages it has removed. Those are the oldest of the model's
/// answers and the tools' results, for the messages in the user's role are the last to go.
class Truncations {
 public:
  void follow(const json::value& row, Events& context) {
    const std::string_view type = text_of(member(row, "type"));
    if (type == "assistant.message" || type == "tool.execution_complete")
      calls_.emplace_back(text_of(member(row, "data", "toolCallId")));
    std::int64_t count = count_of(member(row, "data", "messagesRemovedDuringTruncation"));
    for (; count > 0 && !calls_.empty(); --count, calls_.pop_front())
      std::erase_if(context, [this](const Event& each) { return each.id == calls_.front(); });
  }

 private:
  std::deque<std::string> calls_;  ///< For each such message that is left. Empty for an answer.
};

/// The user's answer to a form or to a plan. That to a plain question is in its call's result.
void read_response(const json::value& data, Events& out) {
  const json::value& response = member(data, "response");
  event::UserDecision said{.call = optional_text(member(data, "toolCallId"))};
  if (member(response, "responseKind") == "exit_plan_mode") {
    const bool is_approved = member(response, "approved") == true;
    if (is_approved) out.push_back({event::PlanApproved{text_in(response, "planContent")}});
    said.decision = is_approved ? event::Decision::approval : event::Decision::refusal;
    said.text = text_in(response, "feedback");
  } else if (const json::value& form = member(response, "content"); form.is_object()) {
    said.question = text_in(response, "message");
    said.text = serialize_json(form);
  }
  if (!is_blank(said.text)) out.push_back({std::move(said)});
}

void read_decision(std::string_view type, const json::value& data, Events& out) {
  if (const json::value& asked = member(data, "toolTelemetry", "restrictedProperties");
      member(asked, "question").is_string() &&
      member(data, "toolTelemetry", "properties", "outcome") == "answered") {
    out.push_back({event::UserDecision{.text = text_in(asked, "answer"),
                                       .question = text_in(asked, "question")}});
  }
  if (type == "human_response.recorded" && member(data, "actor") != "host_automation")
    read_response(data, out);
  if (const auto command = optional_text(member(data, "arguments", "command"));
      command && type == "tool.user_requested")
    out.push_back({event::UserDecision{event::Decision::shell_command, *command}});
  // A policy or a hook gives its refusal the same shape.
  const json::value& source = member(data, "decisionSource");
  if (const auto reason = optional_text(member(data, "result", "feedback"));
      reason && type == "permission.completed" &&
      (source.is_null() || source == "human_response")) {
    out.push_back({event::UserDecision{.decision = event::Decision::refusal,
                                       .text = *reason,
                                       .call = optional_text(member(data, "toolCallId"))}});
  }
}

/// A fork's source has counted those requests and failures, and the fork cannot reach those
/// subagents.
bool stays_with_source(const Event& event) {
  return event.as<event::Usage>() != nullptr || event.as<event::SubagentChanged>() != nullptr ||
         event.as<event::CompactionFailed>() != nullptr;
}

}  // namespace

void TranscriptReader::read(const json::value& row, std::int64_t start, Events& out) {
  const std::string_view type = text_of(member(row, "type"));
  const auto earlier = std::ssize(out);
  state.last_row = {start, text_in(row, "id")};
  if (type == "hook.start") {
    // The row of a tool's hook lacks the input's time.
    const std::int64_t* time = member(row, "data", "input", "timestamp").if_int64();
    state.last_hook = time != nullptr ? std::optional(*time) : time_of(row);
  } else if (agent_of(row) == record.agent) {
    if (!is_known_type(type)) out.push_back({event::RowSkipped{.kind = std::string(type)}});
    read_own(row, start, out);
    if (record.agent.empty()) follow_marks(type, out);
  } else if (record.agent.empty()) {
    read_subagent(row, state.started, out);
  }
  if (start < state.copy_end)
    out.erase(std::remove_if(out.begin() + earlier, out.end(), stays_with_source), out.end());
}

bool TranscriptReader::skim(std::string_view line, std::int64_t /*start*/, Events& /*out*/) {
  return type_of_line(line) != "user.message";
}

void TranscriptReader::read_own(const json::value& row, std::int64_t start, Events& out) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  if (type.starts_with("skill.invoked")) {
    event::Instructions skill = skill_in(data);
    skill.text = type == "skill.invoked" ? optional_text(member(data, "content"))
                                         : earlier_text(record, data);
    out.push_back({std::move(skill)});
    return;
  }
  read_decision(type, data, out);
  read_content(row, record.files, state.started, out);
  read_turn(row, out);
  read_session(row, start, out);
}

/// What Copilot calls a turn is one request, with its tool calls.
void TranscriptReader::read_turn(const json::value& row, Events& out) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  if (type == "session.usage_record") {
    read_usage(row, out);
  } else if (type == "assistant.message") {
    if (std::string said = text_in(data, "content"); !said.empty())
      out.push_back({event::ModelMessage{std::move(said)}});
    state.is_answer = state.is_answer != false && elements_of(member(data, "toolRequests")).empty();
  } else if (type == "assistant.turn_start" || type == "assistant.turn_end") {
    if (std::exchange(state.is_answer, std::nullopt) == true)
      out.push_back({event::TurnEnded{event::EndedBy::model}});
  } else if (type == "session.error" && member(data, "originatingMessageId").is_string()) {
    out.push_back({event::TurnEnded{event::EndedBy::error}});
  } else if (type == "abort") {
    const bool is_limit = member(data, "reason") == "autopilot_credit_limit";
    out.push_back({event::TurnEnded{is_limit ? event::EndedBy::error : event::EndedBy::user}});
  }
}

void TranscriptReader::read_session(const json::value& row, std::int64_t start, Events& out) {
  const std::string_view type = text_of(member(row, "type"));
  const std::optional<std::string> id = optional_text(member(row, "id"));
  if (type == "session.start") {
    out.push_back({event::SessionDescribed{optional_text(member(row, "data", "context", "cwd"))}});
  } else if (type == "session.compaction_start") {
    state.attempt = id;
    out.push_back({event::CompactionBegan(), id});
  } else if (type == "session.compaction_complete") {
    end_compaction(row, start, out);
  } else if (type == "session.context_cleared") {
    out.push_back({event::CompactionEnded(), id});
  } else if (type == "session.truncation") {
    out.push_back({event::ContextTrimmed{kept_at(start + 1, Context::living)}});
  } else if (type == "session.resume") {
    if (state.attempt) end_compaction(row, start, out);
    state.failures.reset();
    out.push_back({event::Resumed(), id});
    const Quoted quoted = quotes_.quoted_before(record, start + 1);
    if (quoted.skill && quoted.skill_after_resume &&
        quoted.skill->name != quoted.skill_after_resume->name)
      out.push_back({event::ContextTrimmed{kept_at(start + 1, Context::rebuilt)}});
  }
}

void TranscriptReader::end_compaction(const json::value& row, std::int64_t start, Events& out) {
  const json::value& data = member(row, "data");
  const std::string id = std::exchange(state.attempt, std::nullopt).value_or(text_in(row, "id"));
  Request summary = request_in(member(data, "compactionTokensUsed"));
  summary.auxiliary = true;
  out.push_back({event::Usage{std::move(summary)}, text_in(row, "id")});
  if (member(data, "success") == true) {
    state.failures.reset();
    out.push_back({event::CompactionEnded{kept_at(start + 1, Context::living)}, id});
    out.push_back({event::Summarized{text_in(data, "summaryContent")}});
    return;
  }
  state.failures = state.failures.value_or(0) + 1;
  // The row's `error` may quote the provider's whole answer, with its headers.
  const std::string outcome = optional_text(member(data, "outcome")).value_or("cancelled");
  out.push_back(
      {event::CompactionFailed{fmt::format("the host's compaction ended as \"{}\"", outcome)}, id});
}

Events TranscriptReader::kept_at(std::int64_t end, Context context) {
  constexpr std::size_t most_kept = 9000;
  Quoted quoted = quotes_.quoted_before(record, end);
  Events kept;
  StartedCalls started;
  Truncations truncations;
  const auto visit = [&](std::string_view line, std::int64_t) {
    if (type_of_line(line).starts_with("hook.")) return;
    const json::value row = parse_row(line);
    if (agent_of(row) != record.agent) return;
    read_content(row, record.files, started, kept);
    truncations.follow(row, kept);
  };
  static_cast<void>(record.files.read_lines(record.path, {quoted.start, end}, visit));
  if (kept.size() > most_kept) {
    std::erase_if(kept, [](const Event& each) {
      return each.as<event::Instructions>() == nullptr && each.as<event::Injected>() == nullptr;
    });
  }
  std::ranges::move(quoted.words, std::back_inserter(kept));
  if (auto& skill = context == Context::living ? quoted.skill : quoted.skill_after_resume)
    kept.push_back({std::move(*skill)});
  return kept;
}

void TranscriptReader::follow_marks(std::string_view type, Events& out) {
  constexpr std::size_t most_marks = 20;
  if (may_end_turn(type) && state.last_row && !state.last_row->id.empty()) {
    out.push_back({event::Mark(), state.last_row->id});
    state.last_mark = state.last_row;
  } else if (type == "user.message" && state.last_mark) {
    std::vector<RowPlace>& marks = state.marks ? *state.marks : state.marks.emplace();
    marks.push_back(std::move(*state.last_mark));
    state.last_mark.reset();
    keep_last(marks, most_marks);
  }
}

std::optional<TranscriptReader::Remainder> TranscriptReader::follow_rewind() {
  if (!state.last_row || !record.files.exists(record.path) || end_of(*state.last_row))
    return std::nullopt;
  std::vector<RowPlace> marks = state.marks.value_or(std::vector<RowPlace>());
  if (state.last_mark) marks.push_back(*state.last_mark);
  // A rewind past all of them is taken for one to the start, and the rest is read again.
  Remainder left;
  for (; !marks.empty(); marks.pop_back()) {
    if (const std::optional<std::int64_t> end = end_of(marks.back())) {
      left = {{.to = marks.back().id}, *end};
      break;
    }
  }
  state = {.marks = std::move(marks), .copy_end = std::min(state.copy_end, {left.offset})};
  quotes_ = {};
  return left;
}

std::optional<std::int64_t> TranscriptReader::end_of(const RowPlace& row) const {
  bool is_there = false;
  const std::optional<std::int64_t> end = record.files.read_lines(
      record.path, {row.start, row.start + 1}, [&](std::string_view line, std::int64_t start) {
        if (start == row.start) is_there = text_of(member(parse_row(line), "id")) == row.id;
      });
  return is_there ? end : std::nullopt;
}

}  // namespace reprise::hosts::copilot
