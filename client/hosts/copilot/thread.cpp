#include "client/hosts/copilot/thread.hpp"

#include <algorithm>
#include <utility>

#include "base/secrets/mask.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/hook/tool_call.hpp"
#include "client/hosts/copilot/host.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/transcript/rows.hpp"
#include "proto/redaction.hpp"

namespace reprise::hosts::copilot {
namespace {

void set_exit(Command& command, const json::value& exit, std::string_view output) {
  if (!exit.is_number()) return;
  command.failed = exit != 0;
  if (exit == 0) return;
  if (count_of(exit) > 0) command.exit = count_of(exit);
  output = output.substr(0, output.rfind("<shellId: "));
  if (!output.empty()) command.error = output_to_report(output);
}

/// The id in a result such as "<command started in background with shellId: 1>".
std::optional<std::string> job_in(std::string_view result) {
  constexpr std::string_view lead = "shellId: ";
  const std::size_t note = result.rfind("<command ");
  const std::size_t at = note == std::string_view::npos ? note : result.find(lead, note);
  if (at == std::string_view::npos) return std::nullopt;
  result.remove_prefix(at + lead.size());
  return std::string(result.substr(0, result.find_first_of(" >\n")));
}

/// Null while the command runs. A read that Copilot makes by itself has it only in its text.
json::value exit_in(const json::value& data) {
  if (const json::value& exit = member(data, "shellExecution", "exitCode"); exit.is_number())
    return exit;
  constexpr std::string_view lead = " completed with exit code ";
  std::string_view result = result_in(data);
  const std::size_t at = result.rfind(lead);
  if (at == std::string_view::npos || !result.ends_with('>')) return {};
  result.remove_suffix(1);
  const std::optional<std::int64_t> exit = parse_count(result.substr(at + lead.size()));
  return exit ? json::value(*exit) : json::value();
}

void read_command(const StartedCall& call, const json::value& data, Findings& findings) {
  const std::string_view result = result_in(data);
  Command command = call.command.value_or(Command{.job = call.job});
  set_exit(command, exit_in(data), result);
  if (!command.failed && call.command) command.job = job_in(result);
  if (call.job && result.starts_with("<command with id: " + *call.job + " stopped>"))
    command.state = RunState::stopped;
  // Otherwise it was denied, or is a look at a job that goes on.
  if (command.failed || command.state || (call.command && command.job))
    findings.add_command(std::move(command));
}

}  // namespace

void ThreadReader::read(const json::value& row, const fs::path& directory, Findings& findings) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  if (type == "tool.execution_start") call_started(data, directory);
  if (type == "tool.execution_complete") call_ended(data, findings);
  if (type == "system.notification" && member(data, "kind", "type") == "shell_completed") {
    Command ended{.job = optional_text(member(data, "kind", "shellId")), .state = RunState::ended};
    // Copilot then reads a failed job's output for the model, and that row has the error too.
    if (const json::value& exit = member(data, "kind", "exitCode"); exit == 0 || exit.is_null()) {
      set_exit(ended, exit, "");
      findings.add_command(std::move(ended));
    }
  }
}

void ThreadReader::call_started(const json::value& data, const fs::path& directory) {
  constexpr std::size_t most_started = 24;
  const std::string_view tool = text_of(member(data, "toolName"));
  const json::value& given = member(data, "arguments");
  // A patch may be the whole of the arguments.
  const json::value arguments = given.is_string() ? json::object{{"input", given}} : given;
  StartedCall call{.id = std::string(text_of(member(data, "toolCallId")))};
  if (auto activity = activity_of({profile.find_tool(tool), arguments, directory, call.id})) {
    if (activity->commands) call.command = redact_for_storage(activity->commands->front());
    call.files = std::move(activity->files);
  } else if (tool == "read_bash" || tool == "stop_bash") {
    call.job = optional_text(member(arguments, "shellId"));
  } else if (tool == "sql") {
    TodoEdit& edit = call.todos.emplace(todo_edit_in(text_of(member(arguments, "query"))));
    for (Todo& todo : edit.changes) {
      if (todo.content) todo.content = mask_text(*todo.content);
    }
  } else {
    return;
  }
  started.push_back(std::move(call));
  keep_last(started, most_started);
}

void ThreadReader::call_ended(const json::value& data, Findings& findings) {
  const auto place =
      std::ranges::find(started, text_of(member(data, "toolCallId")), &StartedCall::id);
  if (place == started.end()) return;
  StartedCall call = std::move(*place);
  started.erase(place);
  if (call.command || call.job) read_command(call, data, findings);
  if (member(data, "success") != true) return;
  if (call.subagent) {
    findings.add_subagent({.id = *call.subagent,
                           .state = RunState::ended,
                           .conclusion = std::string(result_in(data))});
  }
  ReportActivity::Params edit{.files = std::move(call.files), .key = call.id};
  if (call.todos && call.todos->forgets_all) edit.todos.emplace();
  if (call.todos && !call.todos->changes.empty()) edit.todo_changes = call.todos->changes;
  if (edit.files || edit.todos || edit.todo_changes) edits.push_back(std::move(edit));
}

void ThreadReader::read_subagent(const json::value& row, Findings& findings) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  Subagent subagent{.id = std::string(agent_of(row))};
  const bool is_awaited = std::ranges::find(started, std::optional(subagent.id),
                                            &StartedCall::subagent) != started.end();
  if (type == "subagent.started") {
    subagent.title = optional_text(member(data, "agentDisplayName")).value_or("subagent");
    if (member(data, "executionMode") == "sync") {
      started.push_back(
          {.id = std::string(text_of(member(data, "toolCallId"))), .subagent = subagent.id});
    }
  } else if (type == "subagent.failed" || member(data, "cancelled") == true) {
    subagent.state = RunState::stopped;
  } else if (type == "assistant.message" && !is_awaited &&
             elements_of(member(data, "toolRequests")).empty()) {
    subagent.state = RunState::ended;
    subagent.conclusion = optional_text(member(data, "content"));
  } else {
    return;
  }
  findings.add_subagent(std::move(subagent));
}

}  // namespace reprise::hosts::copilot
