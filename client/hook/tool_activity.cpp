#include "client/hook/tool_activity.hpp"

#include <algorithm>
#include <array>

#include "client/hook/hook_input.hpp"
#include "proto/paths.hpp"
#include "proto/utf8.hpp"

namespace reprise {
namespace {

using hook::optional_text;

constexpr auto editors = std::to_array<std::string_view>(
    {"Edit", "Write", "MultiEdit", "NotebookEdit", "replace", "write_file"});

std::optional<std::string> first_text(const json::value& object,
                                      std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (auto text = optional_text(member(object, key))) return text;
  }
  return std::nullopt;
}

std::vector<Todo> todos_in(const json::value& list) {
  std::vector<Todo> todos;
  for (const json::value& each : elements_of(list)) {
    todos.push_back({first_text(each, {"content", "description", "step"}),
                     optional_text(member(each, "status"))});
  }
  return todos;
}

std::vector<std::string> patched_files(std::string_view patch, const fs::path& directory) {
  std::vector<std::string> files;
  while (!patch.empty()) {
    const std::string_view line = take_line(patch);
    for (const std::string_view lead :
         {"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}) {
      if (line.starts_with(lead)) files.push_back(directory / trim(line.substr(lead.size())));
    }
  }
  return files;
}

/// Codex does not say. Its transcript does, later.
std::optional<bool> command_failed(const json::value& input) {
  if (member(input, "hook_event_name") == "PostToolUseFailure") return true;
  const json::value& response = member(input, "tool_response");
  if (!response.is_object()) return std::nullopt;
  // Gemini CLI adds this line for any code but 0.
  const std::string_view told = text_of(member(response, "llmContent"));
  const std::size_t code = told.rfind("\nExit Code: ");
  return !member(response, "error").is_null() || member(response, "interrupted") == true ||
         (code != std::string_view::npos && !told.substr(code).starts_with("\nExit Code: 0"));
}

}  // namespace

std::optional<ReportActivity::Params> activity_of(const json::value& input) {
  const std::string_view tool = text_of(member(input, "tool_name"));
  const json::value& arguments = member(input, "tool_input");
  const json::value& response = member(input, "tool_response");
  const fs::path directory = text_of(member(input, "cwd"));
  ReportActivity::Params activity{.key = optional_text(member(input, "tool_use_id"))};

  if (tool == "Bash" || tool == "run_shell_command") {
    activity.commands = {
        {std::string(text_of(member(arguments, "command"))), command_failed(input), activity.key}};
    return activity;
  }
  if (command_failed(input) == true) return std::nullopt;
  if (tool == "TodoWrite" || tool == "write_todos" || tool == "update_plan") {
    activity.todos = todos_in(member(arguments, tool == "update_plan" ? "plan" : "todos"));
  } else if (tool == "TaskCreate") {
    activity.todo_changes = {{optional_text(member(arguments, "subject")), "pending",
                              optional_text(member(response, "task", "id"))}};
  } else if (tool == "TaskUpdate") {
    activity.todo_changes = {{optional_text(member(arguments, "subject")),
                              optional_text(member(arguments, "status")),
                              optional_text(member(arguments, "taskId"))}};
  } else if (tool == "apply_patch") {
    activity.files = patched_files(text_of(member(arguments, "command")), directory);
  } else if (const auto file = first_text(arguments, {"file_path", "notebook_path"});
             file && std::ranges::find(editors, tool) != editors.end()) {
    activity.files.emplace().push_back(directory / *file);
  } else {
    return std::nullopt;
  }
  return activity;
}

}  // namespace reprise
