#include "client/hosts/codex/reader_calls.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/hosts/codex/reader_outputs.hpp"
#include "client/hosts/codex/reader_subagents.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

constexpr std::size_t most_remembered = 32;
/// Begins the first line of a slow script's output. The script stays pending under that line.
constexpr std::string_view running_cell = "Script running with cell ID ";

/// The id of the call that an item or a legacy event is about.
std::string call_id_of(const json::value& item) {
  return optional_text(member(item, "call_id")).value_or(std::string(text_of(member(item, "id"))));
}

/// Most are a shell, its option and a script.
std::string command_line_of(const json::value& words) {
  const auto all = elements_of(words);
  if (all.size() == 3 && is_one_of(text_of(all[1]), "-c -lc")) return std::string(text_of(all[2]));
  std::string line;
  for (const json::value& word : all) line.append(line.empty() ? "" : " ").append(text_of(word));
  return line;
}

/// `place` is a path or a file's URL.
std::string path_in(std::string_view place) {
  constexpr std::string_view scheme = "file://";
  if (!place.starts_with(scheme)) return std::string(place);
  std::string path;
  for (std::size_t at = scheme.size(); at < place.size(); ++at) {
    const auto byte = place[at] == '%' ? parse_count(place.substr(at + 1, 2), 16) : std::nullopt;
    path += byte ? static_cast<char>(*byte) : place[at];
    if (byte) at += 2;
  }
  return path;
}

/// Nothing for a search, which is the provider's own.
std::optional<std::string> tool_of(const json::value& call) {
  return member(call, "type") == "local_shell_call" ? "shell" : optional_text(member(call, "name"));
}

json::value arguments_in(const json::value& call) {
  if (member(call, "input").is_string()) return member(call, "input");
  const json::value& given =
      member(call, member(call, "action").is_object() ? "action" : "arguments");
  json::value arguments = given.is_string() ? parse_row(text_of(given)) : given;
  if (tool_of(call) == "shell" && member(arguments, "command").is_array())
    arguments.as_object()["command"] = command_line_of(member(arguments, "command"));
  return arguments;
}

event::ToolResult result_of_execution(const json::value& item) {
  event::ToolResult result{.text = std::string(text_of(member(item, "aggregated_output"))),
                           .unseen = true};
  const std::int64_t* exit = member(item, "exit_code").if_int64();
  if (member(item, "status") == "declined") {
    result.end = event::CallEnd::not_run;
  } else if (exit != nullptr && *exit >= 0) {
    result.exit = *exit;
  } else if (exit != nullptr) {
    result.end = event::CallEnd::failed;
  }
  return result;
}

event::JobChanged end_of_job(std::string job, event::ToolResult result) {
  event::JobChanged end{
      .job = std::move(job), .exit = result.exit, .output = std::move(result.text)};
  if (result.end) end.failed = result.end == event::CallEnd::failed;
  return end;
}

/// For a command or a patch whose output has no header: that is then a remark of Codex's.
std::optional<event::CallEnd> end_by_remark(std::string_view tool, std::string_view remark) {
  if (!is_one_of(tool, "exec_command shell_command shell apply_patch")) return std::nullopt;
  const auto has = [remark](std::string_view part) {
    return remark.find(part) != std::string_view::npos;
  };
  if (has("rejected by user") && !has("approval settings")) return event::CallEnd::not_run;
  if (tool == "apply_patch" || remark.starts_with("exec_command failed"))
    return event::CallEnd::failed;
  return std::nullopt;
}

}  // namespace

void CallReader::read_item(const json::value& item) {
  const std::string_view type = text_of(member(item, "type"));
  if (is_one_of(type,
                "function_call custom_tool_call local_shell_call web_search_call tool_search_call"))
    read_call(item);
  if (type.ends_with("_call_output")) read_output(item);
}

void CallReader::read_call(const json::value& item) {
  const std::optional<std::string> name = tool_of(item);
  const std::string id = call_id_of(item);
  json::value arguments = arguments_in(item);
  PendingCall call{id, name.value_or(""), row_.start};
  // A slow script goes on as a cell, and a wait for that gets the rest of what it prints.
  if (const json::value& cell = member(arguments, "cell_id"); name == "wait" && cell.is_string()) {
    const PendingCall script = take_pending(std::string(running_cell).append(text_of(cell)));
    if (!script.tool.empty()) {
      call = {id, script.tool, script.start};
      arguments.as_object()["script"] = arguments_of(script);
    }
  }
  out_.push_back({event::ToolCall{.tool = name.value_or(std::string(text_of(member(item, "type")))),
                                  .arguments = std::move(arguments),
                                  .directory = state_.directory},
                  id});
  if (!name) return;  // A search has no output.
  state_.pending.push_back(std::move(call));
  keep_last(state_.pending, most_remembered);
}

void CallReader::read_output(const json::value& item) {
  const PendingCall call = take_pending(call_id_of(item));
  const std::string output = text_given(member(item, "output"), row_.most_tokens);
  event::ToolResult result = result_in(output);
  if (!result.exit && result.text == output) result.end = end_by_remark(call.tool, result.text);
  if (result.end == event::CallEnd::not_run)
    out_.push_back({event::UserDecision{.decision = event::Decision::refusal, .call = call.id}});

  if (call.tool == "request_user_input") {
    read_answers(call, member(parse_row(result.text), "answers"));
  } else if (call.tool.ends_with("_agent")) {
    read_agent_result(call.tool, arguments_of(call), parse_row(result.text), out_);
  } else if (call.tool == "write_stdin" && (result.exit || result.end)) {
    read_poll(serialize_json(member(arguments_of(call), "session_id")), result);
  } else if (call.tool == "exec") {
    read_script_output(call, output);
  }
  const std::optional<std::string> job = call.tool == "exec_command" ? result.job : std::nullopt;
  out_.push_back({std::move(result), call.id});
  if (!job) return;
  note_job(*job);
  // The outputs of parallel calls are written when the last has come, and a job may end first.
  for (const json::value& ended : ended_since(call)) {
    if (call_id_of(ended) == call.id)
      out_.push_back({end_of_job(*job, result_of_execution(ended))});
  }
}

void CallReader::read_answers(const PendingCall& call, const json::value& answers) {
  const json::value arguments = arguments_of(call);
  for (const json::value& question : elements_of(member(arguments, "questions"))) {
    constexpr std::string_view note_lead = "user_note: ";
    std::string text;
    for (std::string_view each : strings_in(member(answers, text_of(member(question, "id"))))) {
      if (each.starts_with(note_lead)) each.remove_prefix(note_lead.size());
      text.append(text.empty() ? "" : "\n").append(each);
    }
    // The answer may be a password.
    if (text.empty() || member(question, "isSecret") == true) continue;
    out_.push_back({event::UserDecision{.text = std::move(text),
                                        .question = optional_text(member(question, "question")),
                                        .call = call.id}});
  }
}

void CallReader::read_script_output(const PendingCall& script, std::string_view output) {
  if (output.starts_with(running_cell)) {
    const std::string_view cell = output.substr(0, output.find('\n'));
    take_pending(cell);  // A later run of Codex uses the id again.
    state_.pending.push_back({std::string(cell), script.tool, script.start});
  }
  if (row_.is_paginated) return read_jobs_of_script(script, output);
  read_calls_of_script(script, output);
}

/// No row names the command of a job that a script has left running. It is one of the script's
/// commands that have not ended, and it is known if there are as many of those as new jobs.
void CallReader::read_jobs_of_script(const PendingCall& script, std::string_view output) {
  std::vector<std::string> jobs;
  for (const event::ToolResult& result : results_in_output(output)) {
    if (result.job) add_once(jobs, *result.job);
  }
  for (const std::string& known : state_.jobs) std::erase(jobs, known);
  if (jobs.empty()) return;
  std::vector<std::string> commands;
  for (ScriptCall& call : calls_in_script(text_of(arguments_of(script)))) {
    if (!call.command.empty()) commands.push_back(std::move(call.command));
  }
  for (const json::value& ended : ended_since(script)) {
    std::erase(jobs, text_of(member(ended, "process_id")));
    std::erase(commands, command_line_of(member(ended, "command")));
  }
  if (commands.size() != jobs.size()) return;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    add_call({.tool = "exec_command", .arguments = json::object{{"cmd", commands[i]}}},
             {.job = jobs[i], .unseen = true}, fmt::format("{}/{}", script.id, jobs[i]));
    note_job(jobs[i]);
  }
}

/// A legacy transcript has no row for a script's commands. Each result is known if the script has
/// printed as many as it has calls.
void CallReader::read_calls_of_script(const PendingCall& script, std::string_view output) {
  const std::vector<ScriptCall> calls = calls_in_script(text_of(arguments_of(script)));
  const std::vector<event::ToolResult> results = results_in_output(output);
  if (calls.size() != results.size()) return;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (!calls[i].job.empty() && results[i].exit) read_poll(calls[i].job, results[i]);
    if (calls[i].command.empty()) continue;
    add_call({.tool = "exec_command", .arguments = json::object{{"cmd", calls[i].command}}},
             results[i], fmt::format("{}/{}", script.id, i));
    if (results[i].job) note_job(results[i].job.value_or(""));
  }
}

void CallReader::read_poll(const std::string& job, const event::ToolResult& result) {
  out_.push_back({end_of_job(job, result)});
  std::erase(state_.exited, job);
}

void CallReader::read_job_states(const json::value& states) {
  for (const std::string& job : state_.jobs) {
    const json::value& status = member(states, job, "status");
    if (status.is_string() && status != "Running") add_once(state_.exited, job);
  }
}

void CallReader::end_exited_jobs() {
  for (std::string& job : std::exchange(state_.exited, {})) {
    if (std::erase(state_.jobs, job) > 0)
      out_.push_back({event::JobChanged{.job = std::move(job)}});
  }
}

void CallReader::read_execution(const json::value& item) {
  const std::string id = call_id_of(item);
  // A later row has each of these as the model gets it.
  if (!pending_tool(id).empty() || member(item, "source") == "user_shell") return;
  const std::string job(text_of(member(item, "process_id")));
  if (std::erase(state_.jobs, job) > 0) {
    out_.push_back({end_of_job(job, result_of_execution(item))});
    // A hook reports a script's job under this id, and must not make it a second command.
    out_.push_back({event::ToolResult{.unseen = true}, id});
    return;
  }
  event::ToolCall call{
      .tool = "exec_command",
      .arguments = json::object{{"cmd", command_line_of(member(item, "command"))}}};
  if (const auto folder = optional_text(member(item, "cwd"))) call.directory = path_in(*folder);
  add_call(std::move(call), result_of_execution(item), id);
}

/// Codex also applies a patch that the model has sent as a command, which this call then replaces.
void CallReader::read_file_change(const json::value& item) {
  const std::string id = call_id_of(item);
  const json::object* changes = member(item, "changes").if_object();
  if (changes == nullptr || pending_tool(id) == "apply_patch") return;
  std::string patch;
  for (const auto& change : *changes) {
    patch.append("*** Update File: ").append(change.key()).append("\n");
    if (const auto moved = optional_text(member(change.value(), "move_path")))
      patch.append("*** Move to: ").append(*moved).append("\n");
  }
  const bool is_applied = member(item, "status") == "completed" || member(item, "success") == true;
  add_call({.tool = "apply_patch", .arguments = json::value(patch)},
           {.end = is_applied ? event::CallEnd::succeeded : event::CallEnd::failed, .unseen = true},
           id);
}

void CallReader::read_agent_call(const json::value& item) {
  take_pending(call_id_of(item));  // Its output says no more.
  read_agent_states(item, out_);
}

void CallReader::read_agent_activity(const json::value& item) {
  const std::string id = optional_text(member(item, "event_id")).value_or(call_id_of(item));
  read_subagent_activity(item, pending_tool(id), out_);
}

void CallReader::add_call(event::ToolCall call, event::ToolResult result, const std::string& id) {
  if (!call.directory) call.directory = state_.directory;
  out_.push_back({std::move(call), id});
  out_.push_back({std::move(result), id});
}

void CallReader::note_job(const std::string& job) {
  add_once(state_.jobs, job);
  keep_last(state_.jobs, most_remembered);
}

PendingCall CallReader::take_pending(std::string_view id) {
  const auto found = std::ranges::find(state_.pending, id, &PendingCall::id);
  if (found == state_.pending.end()) return {.id = std::string(id)};
  PendingCall call = std::move(*found);
  state_.pending.erase(found);
  return call;
}

std::string_view CallReader::pending_tool(std::string_view id) const {
  const auto found = std::ranges::find(state_.pending, id, &PendingCall::id);
  return found == state_.pending.end() ? std::string_view() : found->tool;
}

json::value CallReader::arguments_of(const PendingCall& call) const {
  return arguments_in(member(row_at(record_, call.start), "payload"));
}

std::vector<json::value> CallReader::ended_since(const PendingCall& call) const {
  std::vector<json::value> items;
  const auto gather = [&items](const json::value& row, std::int64_t) {
    const json::value& payload = member(row, "payload");
    if (member(payload, "type") == "exec_command_end") items.push_back(payload);
    if (member(payload, "item", "type") == "CommandExecution")
      items.push_back(member(payload, "item"));
  };
  static_cast<void>(read_rows(record_.files, record_.path, {call.start, row_.start}, gather));
  return items;
}

json::value row_at(const RecordFile& record, std::int64_t start) {
  json::value found;
  static_cast<void>(read_rows(record.files, record.path, {start, start + 1},
                              [&found](const json::value& row, std::int64_t) { found = row; }));
  return found;
}

}  // namespace reprise::hosts::codex
