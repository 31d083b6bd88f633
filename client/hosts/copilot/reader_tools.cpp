#include "client/hosts/copilot/reader_tools.hpp"

#include <algorithm>
#include <utility>

#include "base/text/lists.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

void note_started(StartedCall call, StartedCalls& started) {
  constexpr std::size_t most_started = 24;
  started.push_back(std::move(call));
  keep_last(started, most_started);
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

/// Moves the status of a command that has ended from the last line of its output to `exit`. A read
/// that Copilot makes by itself has it only there.
void read_exit(const json::value& data, event::ToolResult& result) {
  const std::size_t note = std::min(result.text.size(), result.text.rfind("<shellId: "));
  if (const std::int64_t* exit = member(data, "shellExecution", "exitCode").if_int64()) {
    result.exit = *exit;
  } else if (result.text.ends_with('>')) {
    result.exit =
        count_after(std::string_view(result.text).substr(note), " completed with exit code ");
  }
  if (result.exit) result.text.resize(note);
}

void read_command_result(const json::value& data, event::ToolResult& result) {
  read_exit(data, result);
  if (!result.exit) result.job = job_in(result.text);
  // One that has neither was denied.
  result.end = result.exit || result.job ? std::nullopt : std::optional(event::CallEnd::not_run);
}

void read_job_result(const std::string& job, const json::value& data, Events& out) {
  event::ToolResult seen{.text = std::string(result_in(data))};
  read_exit(data, seen);
  if (seen.text.starts_with("<command with id: " + job + " stopped>")) {
    out.push_back({event::JobChanged{.job = job, .state = RunState::stopped}});
  } else if (seen.exit) {
    out.push_back({event::JobChanged{.job = job, .exit = seen.exit, .output = seen.text}});
  }
}

}  // namespace

void read_call(const json::value& data, StartedCalls& started, Events& out) {
  const std::string id(text_of(member(data, "toolCallId")));
  const std::string_view tool = text_of(member(data, "toolName"));
  const json::value& arguments = member(data, "arguments");
  out.push_back({event::ToolCall{.tool = std::string(tool), .arguments = arguments}, id});
  if (tool == "bash") note_started({.id = id}, started);
  // Copilot lists these files to the model, and tells it to view them.
  if (const std::string_view path = text_of(member(arguments, "path"));
      tool == "view" && path.ends_with(".instructions.md") &&
      member(arguments, "view_range").is_null())
    note_started({.id = id, .instructions = std::string(path)}, started);
  if (tool == "read_bash" || tool == "stop_bash")
    note_started({.id = id, .job = std::string(text_of(member(arguments, "shellId")))}, started);
}

void read_result(const json::value& data, StartedCalls& started, Events& out) {
  const std::string id(text_of(member(data, "toolCallId")));
  const bool has_succeeded = member(data, "success") == true;
  event::ToolResult result{
      .text = std::string(result_in(data)),
      .end = has_succeeded ? event::CallEnd::succeeded : event::CallEnd::failed};
  if (const auto call = std::ranges::find(started, id, &StartedCall::id); call != started.end()) {
    const auto [ignored, job, subagent, instructions] = std::move(*call);
    started.erase(call);
    if (job) read_job_result(*job, data, out);
    if (subagent && has_succeeded) {
      out.push_back({event::SubagentChanged{
          {.id = *subagent, .state = RunState::ended, .conclusion = result.text}}});
    }
    if (instructions && has_succeeded) {
      out.push_back(
          {event::Instructions{
               .channel = Channel::instructions, .path = instructions, .text = result.text},
           id});
    }
    if (!job && !subagent && !instructions) read_command_result(data, result);
  }
  out.push_back({std::move(result), id});
}

void read_notification(const json::value& data, Events& out) {
  out.push_back({event::Attachment{.text = std::string(text_of(member(data, "content")))}});
  const json::value& exit = member(data, "kind", "exitCode");
  // Copilot goes on to read a failed job's output for the model, and that row has the error too.
  if (member(data, "kind", "type") != "shell_completed" || !(exit == 0 || exit.is_null())) return;
  event::JobChanged ended{.job = std::string(text_of(member(data, "kind", "shellId")))};
  if (exit == 0) ended.exit = 0;
  out.push_back({std::move(ended)});
}

/// The row has only a path from the project's root. So the text is the file's, unless that has
/// changed since.
void read_discovery(const json::value& row, const Files& files, Events& out) {
  constexpr std::size_t largest_file = std::size_t{1} << 20U;
  const json::value& found = member(row, "data", "kind");
  if (member(found, "type") != "instruction_discovered") return;
  fs::path file;
  for (const fs::path& folder : upwards(text_of(member(found, "triggerFile")))) {
    const fs::path candidate = folder / text_of(member(found, "sourcePath"));
    const bool is_root = files.exists(folder / ".git");
    if ((file.empty() || is_root) && files.exists(candidate)) file = candidate;
    if (is_root && !file.empty()) break;
  }
  event::Instructions added{.channel = Channel::instructions, .path = file};
  if (files.modified(file) <= time_of(row)) added.text = files.read(file, largest_file);
  if (!file.empty()) out.push_back({std::move(added)});
}

void read_subagent(const json::value& row, StartedCalls& started, Events& out) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& data = member(row, "data");
  Subagent subagent{.id = std::string(agent_of(row))};
  const bool is_awaited = std::ranges::find(started, std::optional(subagent.id),
                                            &StartedCall::subagent) != started.end();
  if (type == "subagent.started") {
    subagent.title = optional_text(member(data, "agentDisplayName")).value_or("subagent");
    if (member(data, "executionMode") == "sync") {
      note_started(
          {.id = std::string(text_of(member(data, "toolCallId"))), .subagent = subagent.id},
          started);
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
  out.push_back({event::SubagentChanged{std::move(subagent)}});
}

}  // namespace reprise::hosts::copilot
