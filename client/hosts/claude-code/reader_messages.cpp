#include "client/hosts/claude-code/reader_messages.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::claude_code {
namespace {

bool begins_with_any(std::string_view text, std::initializer_list<std::string_view> leads) {
  return std::ranges::any_of(leads, [&](std::string_view lead) { return text.starts_with(lead); });
}

/// Without the blocks that the host or an editor has added.
std::string typed_text(const json::value& content) {
  if (content.is_string()) return std::string(text_of(content));
  json::array typed;
  for (const json::value& block : elements_of(content)) {
    if (!begins_with_any(text_of(member(block, "text")), {"<system-reminder>", "<ide_"}))
      typed.push_back(block);
  }
  return std::string(trim(text_of_blocks(typed)));
}

/// A notification, a timer and another agent each name themselves as the origin.
bool is_from_person(const json::value& holder) {
  const json::value& origin = member(holder, "origin", "kind");
  return (origin.is_null() || origin == "human") && member(holder, "isMeta") != true &&
         member(holder, "scheduledTaskId").is_null() &&
         member(holder, "turnOrigin") != "scheduled" && member(holder, "promptSource") != "system";
}

std::optional<std::string> prompt_in(const json::value& row) {
  std::string text = typed_text(member(row, "message", "content"));
  if (member(row, "promptSource").is_string()) return text;
  // The row of a command that the host runs by itself, such as /model, begins with the name.
  if (const auto name = text.starts_with("<command-message>") ? command_in(text) : std::nullopt) {
    const auto arguments = enclosed(text, "<command-args>", "</command-args>");
    return std::string(trim(fmt::format("/{} {}", *name, arguments.value_or(""))));
  }
  // Versions without `rowSource` mark no prompt as one.
  if (member(row, "rowSource").is_string() ||
      begins_with_any(text, {"<command-", "<local-command-", "<bash-", "<task-notification>",
                             "[Request interrupted", "Stop hook feedback"}))
    return std::nullopt;
  return text;
}

void read_notification(std::string_view text, Events& out) {
  if (!text.starts_with("<task-notification>")) return;
  const std::string_view head = text.substr(0, text.find("<result>"));
  const std::string id(enclosed(head, "<task-id>", "</task-id>").value_or(""));
  const std::string_view status = enclosed(head, "<status>", "</status>").value_or("running");
  if (id.empty() || status == "running") return;
  const bool has_ended = status == "completed" || status == "failed";
  const RunState state = has_ended ? RunState::ended : RunState::stopped;
  // The id is a job's or a subagent's, and the daemon passes over the one that it does not know.
  out.push_back({event::JobChanged{
      .job = id,
      .state = state,
      .failed = has_ended ? std::optional(status == "failed") : std::nullopt,
      .exit =
          count_after(head.substr(std::min(head.size(), head.rfind(" exit code "))), "code ")}});
  const auto result = enclosed(text, "<result>", "</result>");
  out.push_back({event::SubagentChanged{
      {.id = id,
       .state = status == "completed" ? state : RunState::stopped,
       .conclusion = result ? std::optional<std::string>(*result) : std::nullopt}}});
}

/// What a tool has returned of a job or a subagent.
void read_runs(const json::value& details, Events& out) {
  if (const auto id = optional_text(member(details, "task_id"));
      id && text_of(member(details, "message")).starts_with("Successfully stopped")) {
    out.push_back({event::JobChanged{.job = *id, .state = RunState::stopped}});
    out.push_back({event::SubagentChanged{{.id = *id, .state = RunState::stopped}}});
  }
  Subagent subagent{.id = std::string(text_of(member(details, "agentId"))), .title = "subagent"};
  if (subagent.id.empty()) return;
  for (const char* key : {"prompt", "commandName", "agentType", "description"}) {
    if (auto title = optional_text(member(details, key))) subagent.title = std::move(title);
  }
  if (member(details, "isAsync") != true && member(details, "background") != true) {
    subagent.state = RunState::ended;
    subagent.conclusion = text_of_blocks(
        member(details, member(details, "result").is_string() ? "result" : "content"));
  }
  out.push_back({event::SubagentChanged{std::move(subagent)}});
}

/// Empty if the user gave none, and nothing if this is no refusal of theirs.
std::optional<std::string> reason_for_refusal(const json::value& row, const json::value& result) {
  constexpr std::string_view lead = "the user said:\n";
  const std::string_view text = text_of(member(result, "content"));
  // A tool can print the same words, but cannot write these members. Older versions have neither.
  const bool is_marked = member(row, "permissionDecision", "decision") == "reject";
  const bool is_older = member(row, "rowSource").is_null() && member(result, "is_error") == true &&
                        text.starts_with("The user doesn't want to proceed with this tool use.");
  if (!is_marked && !is_older) return std::nullopt;
  if (auto feedback = optional_text(member(row, "userFeedback"))) return feedback;
  const std::size_t at = text.find(lead);
  if (at == std::string_view::npos) return "";
  const std::string_view rest = text.substr(at + lead.size());
  return std::string(rest.substr(0, rest.find("\n\nNote: The user's next message")));
}

/// The answers that the user had given when they left a dialog of questions to talk about it. All
/// else in `text` is the host's.
std::vector<event::UserDecision> answers_so_far(std::string_view text) {
  constexpr std::string_view lead = "  Answer: ";
  std::vector<event::UserDecision> answers;
  std::string_view question;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.starts_with("- \"")) question = enclosed(line, "\"", "\"").value_or("");
    if (line.starts_with(lead)) {
      answers.push_back(
          {.text = std::string(line.substr(lead.size())), .question = std::string(question)});
    }
  }
  return answers;
}

/// What the user said in the dialog of the call that `result` is of.
void read_dialog(const json::value& row, const json::value& result, Events& out) {
  const std::string call(text_of(member(result, "tool_use_id")));
  const auto add = [&](event::UserDecision decision) {
    if (is_blank(decision.text)) return;
    std::string id = message_id(call, decision.question.value_or(""));
    out.push_back({std::move(decision), std::move(id)});
  };
  if (std::optional<std::string> reason = reason_for_refusal(row, result)) {
    if (!reason->starts_with("The user wants to clarify these questions."))
      return add({.decision = event::Decision::refusal, .text = std::move(*reason), .call = call});
    std::ranges::for_each(answers_so_far(*reason), add);
    return;
  }
  const json::value& details = member(row, "toolUseResult");
  const json::object* answers = member(details, "answers").if_object();
  if (answers != nullptr && member(details, "questions").is_array()) {
    for (const auto& each : *answers) {
      std::string text(text_of(each.value()));
      if (const auto note = optional_text(member(details, "annotations", each.key(), "notes"));
          note && note != text)
        text.append("\n").append(*note);
      add({.text = std::move(text), .question = std::string(each.key())});
    }
  }
  if (const auto plan = optional_text(member(details, "plan"));
      plan && member(details, "isAgent") == false)
    out.push_back({event::PlanApproved{*plan}, call});
  if (text_of(member(row, "permissionDecision", "source")).starts_with("user") ||
      member(row, "rowSource").is_null()) {
    const std::string note = typed_text(member(row, "message", "content"));
    if (!begins_with_any(note, {"[Request interrupted", "Tool loaded."}))
      add({.decision = event::Decision::approval, .text = note, .call = call});
  }
}

void read_results(const json::value& row, Events& out) {
  const json::value& details = member(row, "toolUseResult");
  for (const json::value& block : elements_of(member(row, "message", "content"))) {
    if (member(block, "type") != "tool_result") continue;
    read_dialog(row, block, out);
    out.push_back({result_of(text_of_blocks(member(block, "content")),
                             member(block, "is_error") == true, details),
                   optional_text(member(block, "tool_use_id"))});
  }
  read_runs(details, out);
}

/// For a text in the user's role that the host has written.
void read_hosts_text(const json::value& row, std::string_view text, Events& out) {
  if (text.starts_with("[Request interrupted by user")) {
    out.push_back({event::TurnEnded{event::EndedBy::user}});
  } else if (text.starts_with("<bash-input>")) {
    out.push_back(
        {event::UserDecision{
             .decision = event::Decision::shell_command,
             .text = std::string(enclosed(text, "<bash-input>", "</bash-input>").value_or(""))},
         optional_text(member(row, "uuid"))});
  } else if (begins_with_any(text, {"<bash-stdout>", "<task-notification>"})) {
    read_notification(text, out);
    out.push_back({event::Attachment{.text = std::string(text),
                                     .directory = optional_text(member(row, "cwd"))}});
  }
}

std::int64_t input_of(const json::value& usage) {
  return count_of(member(usage, "input_tokens")) +
         count_of(member(usage, "cache_read_input_tokens")) +
         count_of(member(usage, "cache_creation_input_tokens"));
}

Request request_of(const json::value& message) {
  const json::value& usage = member(message, "usage");
  Request request{.input_tokens = input_of(usage),
                  .output_tokens = count_of(member(usage, "output_tokens")),
                  .cached_tokens = count_of(member(usage, "cache_read_input_tokens")),
                  .model = optional_text(member(message, "model"))};
  // The figures are the sums of its iterations, of which each has read the whole context.
  for (const json::value& each : elements_of(member(usage, "iterations"))) {
    if (member(each, "type") == "message")
      request.context_tokens = input_of(each) + count_of(member(each, "output_tokens"));
  }
  return request;
}

}  // namespace

std::optional<std::string_view> command_in(std::string_view text) {
  if (!text.starts_with("<command-")) return std::nullopt;
  auto name =
      enclosed(text.substr(0, text.find("<command-args>")), "<command-name>", "</command-name>");
  if (name && name->starts_with('/')) name->remove_prefix(1);
  return name;
}

event::ToolResult result_of(std::string_view text, bool is_error, const json::value& details) {
  event::ToolResult result{.end = event::CallEnd::succeeded,
                           .job = optional_text(member(details, "backgroundTaskId")),
                           .todo = optional_text(member(details, "task", "id"))};
  if (is_error && text.starts_with("Exit code ")) {
    result.exit = count_after(take_line(text), "code ");
    result.end = event::CallEnd::failed;
  } else if (is_error || member(details, "success") == false) {
    result.end = event::CallEnd::not_run;  // It was refused, cancelled or malformed.
  } else if (member(details, "interrupted") == true) {
    result.end = event::CallEnd::failed;
  }
  result.text = text;
  return result;
}

void read_user_row(const json::value& row, Events& out) {
  const json::value& content = member(row, "message", "content");
  const auto blocks = elements_of(content);
  if (!blocks.empty() && member(blocks.front(), "type") == "tool_result")
    return read_results(row, out);
  const std::optional<std::string> uuid = optional_text(member(row, "uuid"));
  // The host has cleared the context, and begins with the model's plan as the prompt.
  if (auto plan = optional_text(member(row, "planContent"))) {
    out.push_back({event::PlanApproved{std::move(*plan)}, uuid});
    return;
  }
  std::optional<std::string> typed = is_from_person(row) ? prompt_in(row) : std::nullopt;
  if (!typed) return read_hosts_text(row, trim(text_of_blocks(content)), out);
  if (typed->empty()) return;
  const std::optional<std::string> turn = optional_text(member(row, "promptId"));
  std::optional<std::string> id = turn ? message_id(*turn, *typed) : uuid;
  out.push_back({event::UserMessage{std::move(*typed)}, std::move(id)});
}

void read_assistant_row(const json::value& row, Events& out) {
  const json::value& message = member(row, "message");
  if (member(row, "isApiErrorMessage") == true) {
    out.push_back({event::TurnEnded{event::EndedBy::error}});
    return;
  }
  if (member(message, "model") == "<synthetic>") return;
  if (member(message, "usage").is_object())
    out.push_back({event::Usage{request_of(message)}, optional_text(member(message, "id"))});
  for (const json::value& block : elements_of(member(message, "content"))) {
    if (auto text = optional_text(member(block, "text")))
      out.push_back({event::ModelMessage{std::move(*text)}});
    if (member(block, "type") != "tool_use") continue;
    out.push_back({event::ToolCall{.tool = std::string(text_of(member(block, "name"))),
                                   .arguments = member(block, "input"),
                                   .directory = optional_text(member(row, "cwd"))},
                   optional_text(member(block, "id"))});
  }
  if (member(message, "stop_reason") == "end_turn")
    out.push_back({event::TurnEnded{event::EndedBy::model}});
}

void read_queued(const json::value& row, Events& out) {
  if (member(row, "operation") == "enqueue")
    read_notification(text_of(member(row, "content")), out);
  const json::value& queued = member(row, "attachment");
  if (member(queued, "commandMode") == "task-notification")
    read_hosts_text(row, text_of(member(queued, "prompt")), out);
  if (member(queued, "commandMode") != "prompt" || !is_from_person(queued)) return;
  if (std::string typed = typed_text(member(queued, "prompt")); !typed.empty()) {
    out.push_back({event::UserMessage{.text = std::move(typed), .joins_turn = true},
                   optional_text(member(row, "uuid"))});
  }
}

std::optional<std::string> recall_tool_in(const json::value& row) {
  const auto is_recall = [](std::string_view name) {
    return name.starts_with("mcp__") && name.ends_with("reprise__recall");
  };
  for (const json::value& tool : elements_of(member(row, "shape", "tools"))) {
    if (is_recall(text_of(member(tool, "name")))) return optional_text(member(tool, "name"));
  }
  const json::value& change = member(row, "attachment");
  if (member(change, "type") != "deferred_tools_delta") return std::nullopt;
  for (const json::value& name : elements_of(member(change, "addedNames"))) {
    if (is_recall(text_of(name))) return optional_text(name);
  }
  if (std::ranges::any_of(elements_of(member(change, "removedNames")), is_recall, text_of))
    return "";
  return std::nullopt;
}

}  // namespace reprise::hosts::claude_code
