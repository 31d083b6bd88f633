#include "daemon/tracker/calls.hpp"

#include <initializer_list>
#include <utility>

#include "base/secrets/mask.hpp"
#include "base/text/escapes.hpp"
#include "base/text/lines.hpp"
#include "config/tool_calls.hpp"
#include "proto/pin_methods.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

std::optional<std::string> first_text(const json::value& object,
                                      std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (auto text = optional_text(member(object, key))) return text;
  }
  return std::nullopt;
}

Todo todo_in(const json::value& fields, std::initializer_list<const char*> content_keys) {
  return {first_text(fields, content_keys), optional_text(member(fields, "status"))};
}

std::optional<TodoEdit> todo_edit_of(const Tool& tool, const json::value& arguments) {
  const json::value& argument = member(arguments, tool.argument);
  TodoEdit edit;
  if (tool.role == ToolRole::todo_list) {
    edit.forgets_all = true;
    for (const json::value& each : elements_of(argument))
      edit.changes.push_back(todo_in(each, {"content", "description", "step"}));
  } else if (tool.role == ToolRole::todo_change) {
    edit.changes.push_back(todo_in(arguments, {"subject"}));
    edit.changes.back().id = optional_text(argument);
  } else if (tool.role == ToolRole::todo_sql) {
    edit = todo_edit_in(text_of(argument));
  } else {
    return std::nullopt;
  }
  for (Todo& todo : edit.changes) {
    if (todo.content) todo.content = mask_text(*todo.content);
  }
  return edit;
}

std::optional<bool> has_failed(const event::ToolResult& result) {
  if (result.job) return std::nullopt;
  if (result.exit) return result.exit != 0;
  return result.end ? std::optional(result.end == event::CallEnd::failed) : std::nullopt;
}

/// A script or a program may print a file as a string of JSON, and that within another. Its lines
/// are added to `text`, which keeps its own: a skill's line may have such escapes too.
void add_lines_of_strings(std::string& text) {
  constexpr int most_encodings = 2;
  std::size_t searched = 0;
  for (int round = 0; round < most_encodings; ++round) {
    std::string added;
    for (std::string_view rest = std::string_view(text).substr(searched); !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (line.find("\\n") != std::string_view::npos)
        added.append("\n").append(with_strings_unfolded(line));
    }
    searched = text.size();
    text += added;
  }
}

/// In a diff of a text file, the unchanged lines would pass for a part of that file.
std::string without_diffs_of_texts(std::string_view text) {
  std::string rest;
  bool is_of_text_file = false;
  bool in_hunk = false;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.starts_with("+++ "))
      is_of_text_file = names_text_files(trim(line.substr(0, line.find_first_of("\t\"", 5))));
    in_hunk =
        line.starts_with("@@ -") || (in_hunk && (line.empty() || line.find_first_of(" +-\\") == 0));
    const bool is_folded_diff = line.find("\\n@@ -") != std::string_view::npos;
    if (!is_folded_diff && (!in_hunk || !is_of_text_file)) rest.append(line).append("\n");
  }
  return rest;
}

}  // namespace

OpenCall open_call(const event::ToolCall& call, const HostProfile& profile, Folders folders) {
  CallSubject subject = subject_of(call, profile, std::move(folders));
  folders = std::move(subject.folders);
  OpenCall open{.title = call.tool};
  if (!profile.may_show_files(call.tool)) {
    open.echoes_edit = true;
  } else if (may_read_skill(call)) {
    open.skill_files = text_files_named(call.arguments, folders);
  }
  const Tool* tool = subject.tool;
  if (tool == nullptr) return open;
  const std::string_view text = subject.argument;
  if (tool->role == ToolRole::shell && !text.empty()) {
    open.command = redact_for_storage(Command{.command = std::string(text)});
    open.script = script_of(text, folders);
  }
  if (tool->role == ToolRole::reader && !text.empty())
    open.read = resolved(folders, text).lexically_normal();
  open.edits = std::move(subject.edits);
  if (open.command) open.title += ": " + open.command->command;
  if (open.read) open.title += ": " + *open.read;
  if (open.edits && !open.edits->empty()) open.title += ": " + open.edits->front();
  open.todos = todo_edit_of(*tool, call.arguments);
  return open;
}

TaskNews effects_of(OpenCall call, const event::ToolResult& result) {
  // To most hosts, a call that a rule has held is one that failed.
  constexpr std::size_t hosts_framing = 400;
  const bool was_held = std::string_view(result.text).substr(0, hosts_framing).find(held_mark) !=
                        std::string_view::npos;
  if (result.end == event::CallEnd::not_run || was_held) return {};
  TaskNews news{.script = std::move(call.script)};
  ReportActivity::Params& activity = news.activity;
  const std::optional<bool> failed = has_failed(result);
  if (call.command) {
    Command& command = activity.commands.emplace().emplace_back(std::move(*call.command));
    if (!call.id.empty()) command.id = call.id;
    command.failed = failed;
    command.exit = result.exit;
    command.job = result.job;
    command.error = result.text;
  }
  if (failed == true) return news;
  news.read = std::move(call.read);
  activity.files = std::move(call.edits);
  if (!call.todos) return news;
  for (Todo& todo : result.todo ? std::span(call.todos->changes) : std::span<Todo>()) {
    todo.id = result.todo;
    todo.status = todo.status.value_or("pending");
  }
  (call.todos->forgets_all ? activity.todos : activity.todo_changes) =
      std::move(call.todos->changes);
  return news;
}

std::optional<ContextItem> output_to_search(std::string text,
                                            std::optional<std::vector<std::string>> files) {
  const auto has = [&text](std::string_view part) { return text.find(part) != std::string::npos; };
  if (!files && !(has("description:") && has("---"))) return std::nullopt;
  add_lines_of_strings(text);
  if (has("\n@@ -")) text = without_diffs_of_texts(text);
  return ContextItem{
      .text = std::move(text), .seen_as = Channel::output, .files = std::move(files)};
}

}  // namespace reprise
