#include "client/hosts/claude-code/thread.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hook/tool_call.hpp"
#include "client/hook/transcript.hpp"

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

std::optional<std::string> reason_for_refusal(const json::value& row, const json::value& result) {
  constexpr std::string_view lead = "To tell you how to proceed, the user said:\n";
  const std::string_view text = text_of(member(result, "content"));
  const std::size_t at = text.find(lead);
  // A tool can print the same words, but cannot write this member.
  if (member(row, "permissionDecision", "decision") != "reject" || at == std::string_view::npos)
    return std::nullopt;
  const std::string_view rest = text.substr(at + lead.size());
  return std::string(rest.substr(0, rest.find("\n\nNote: The user's next message")));
}

void read_notification(std::string_view text, Findings& findings) {
  if (!text.starts_with("<task-notification>")) return;
  const std::string_view head = text.substr(0, text.find("<result>"));
  const std::string id(enclosed(head, "<task-id>", "</task-id>").value_or(""));
  const std::string_view status = enclosed(head, "<status>", "</status>").value_or("running");
  if (id.empty() || status == "running") return;
  const bool has_ended = status == "completed" || status == "failed";
  const RunState state = has_ended ? RunState::ended : RunState::stopped;
  // The id is a job's or a subagent's, and the daemon passes over the one that it does not know.
  findings.commands.push_back(
      {.failed = has_ended ? std::optional(status == "failed") : std::nullopt,
       .exit = count_after(head.substr(std::min(head.size(), head.rfind(" exit code "))), "code "),
       .job = id,
       .state = state});
  const auto result = enclosed(text, "<result>", "</result>");
  findings.add_subagent(
      {.id = id,
       .state = status == "completed" ? state : RunState::stopped,
       .conclusion = result ? std::optional<std::string>(*result) : std::nullopt});
}

void read_tool_result(const json::value& result, Findings& findings) {
  if (const auto id = optional_text(member(result, "task_id"));
      id && text_of(member(result, "message")).starts_with("Successfully stopped")) {
    findings.commands.push_back({.job = id, .state = RunState::stopped});
    findings.add_subagent({.id = *id, .state = RunState::stopped});
  }
  Subagent subagent{.id = std::string(text_of(member(result, "agentId"))), .title = "subagent"};
  for (const char* key : {"commandName", "agentType", "description"}) {
    if (auto title = optional_text(member(result, key))) subagent.title = std::move(title);
  }
  if (member(result, "isAsync") != true && member(result, "background") != true) {
    subagent.state = RunState::ended;
    subagent.conclusion =
        text_of_blocks(member(result, member(result, "result").is_string() ? "result" : "content"));
  }
  findings.add_subagent(std::move(subagent));
}

}  // namespace

std::optional<std::string_view> command_in(std::string_view text) {
  if (!text.starts_with("<command-")) return std::nullopt;
  auto name =
      enclosed(text.substr(0, text.find("<command-args>")), "<command-name>", "</command-name>");
  if (name && name->starts_with('/')) name->remove_prefix(1);
  return name;
}

std::optional<UserWords> words_in(const json::value& row) {
  UserWords words{.id = optional_text(member(row, "uuid")), .at = time_of(row), .joins_turn = true};
  std::optional<std::string> text;
  const json::value& queued = member(row, "attachment");
  if (member(queued, "type") == "queued_command") {
    if (member(queued, "commandMode") == "prompt" && is_from_person(queued))
      text = typed_text(member(queued, "prompt"));
  } else if (member(row, "type") != "user" || member(row, "isCompactSummary") == true) {
    return std::nullopt;
  } else if (const auto blocks = elements_of(member(row, "message", "content"));
             !blocks.empty() && member(blocks.front(), "type") == "tool_result") {
    text = reason_for_refusal(row, blocks.front());
  } else if (is_from_person(row)) {
    text = prompt_in(row);
    words.joins_turn.reset();
    if (const auto turn = optional_text(member(row, "promptId")); turn && text)
      words.id = words_id(*turn, *text);
  }
  if (!text || text->empty()) return std::nullopt;
  words.text = std::move(*text);
  return words;
}

void read_thread(const json::value& row, Findings& findings) {
  if (std::optional<UserWords> words = words_in(row)) return findings.add_words(std::move(*words));
  if (member(row, "operation") == "enqueue")
    read_notification(text_of(member(row, "content")), findings);
  if (member(row, "attachment", "commandMode") == "task-notification")
    read_notification(text_of(member(row, "attachment", "prompt")), findings);
  if (member(row, "type") != "user" || member(row, "isMeta") == true) return;
  const json::value& content = member(row, "message", "content");
  read_notification(text_of(content), findings);
  if (const json::value& result = member(row, "toolUseResult"); result.is_object())
    read_tool_result(result, findings);
  for (const json::value& block : elements_of(content)) {
    if (member(block, "is_error") == true)
      findings.hold_output(text_of(member(block, "tool_use_id")));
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
