#include "daemon/session/task.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "daemon/session/markup.hpp"
#include "daemon/session/payload.hpp"
#include "proto/text/lines.hpp"
#include "proto/text/mask.hpp"
#include "proto/text/tokens.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_todos = 200;
constexpr std::size_t most_files = 30;
constexpr std::size_t most_commands = 6;
constexpr std::int64_t most_task_tokens = 1000;
constexpr std::int64_t heaviest_line = 400;
constexpr std::int64_t lightest_todo = 60;

std::string clipped_line(std::string_view text, std::int64_t weight = heaviest_line) {
  const std::string line = one_line(text);
  return weight_of(line) <= weight ? line : std::string(prefix_within(line, weight - 3)) + "...";
}

template <class T>
void keep_last(std::vector<T>& list, std::size_t most) {
  if (list.size() > most) list.erase(list.begin(), list.end() - static_cast<std::ptrdiff_t>(most));
}

void change_todo(std::vector<Todo>& todos, const Todo& change) {
  auto todo = change.id ? std::ranges::find(todos, change.id, &Todo::id) : todos.end();
  if (todo == todos.end() && !change.content) return;
  if (todo == todos.end()) todo = todos.insert(todo, {.id = change.id});
  if (change.content) todo->content = clipped_line(*change.content);
  if (change.status) todo->status = clipped_line(*change.status, 40);
  if (change.status == "deleted") todos.erase(todo);
}

/// `left_out` counts the todos that are not in `task`.
std::string describe_task(const Task& task, std::int64_t todo_weight, std::size_t left_out) {
  std::string text = "A record of the work before the compaction. It is not a list of orders.";
  if (!task.todos.empty()) text += "\nThe todo list:";
  for (const Todo& todo : task.todos) {
    text += fmt::format("\n- [{}] {}", todo.status.value_or("pending"),
                        clipped_line(todo.content.value_or(""), todo_weight));
  }
  if (left_out > 0)
    text += fmt::format("\n({} more todos are left out, completed ones first.)", left_out);
  if (!task.files.empty()) text += "\nFiles edited, the latest last:";
  for (const std::string& file : task.files) text += fmt::format("\n- {}", file);
  if (!task.commands.empty()) text += "\nThe last commands:";
  for (const Command& each : task.commands) {
    const char* outcome = each.failed == true ? "[failed] " : "[ok] ";
    text += fmt::format("\n- {}{}", each.failed ? outcome : "", each.command);
  }
  return element(tag::task, text);
}

}  // namespace

void Task::update(const ReportActivity::Params& activity, const std::string& project) {
  if (activity.todos) todos.clear();
  for (const auto* list : {&activity.todos, &activity.todo_changes}) {
    for (const Todo& todo : list->value_or(std::vector<Todo>())) {
      change_todo(todos, todo);
      keep_last(todos, most_todos);
    }
  }
  for (const std::string& path : activity.files.value_or(std::vector<std::string>())) {
    const std::string file =
        clipped_line(path.starts_with(project + "/") ? path.substr(project.size() + 1) : path);
    std::erase(files, file);
    if (!file.empty()) files.push_back(file);
    keep_last(files, most_files);
  }
  for (const Command& each : activity.commands.value_or(std::vector<Command>())) {
    const auto known =
        each.id ? std::ranges::find(commands, each.id, &Command::id) : commands.end();
    if (known == commands.end()) {
      commands.push_back({mask_command(each.command), each.failed, each.id});
    } else if (each.failed) {
      known->failed = each.failed;
    }
    keep_last(commands, most_commands);
  }
}

std::optional<Injection> task_record(const Task& task) {
  if (task.empty()) return std::nullopt;
  // Open todos are worth most. Old files and commands go first, then the todos' words, completed
  // todos, and all but one file and one command, which always fit.
  Task shown = task;
  std::int64_t todo_weight = heaviest_line;
  for (;;) {
    std::string text = describe_task(shown, todo_weight, task.todos.size() - shown.todos.size());
    if (estimate_tokens(text) <= most_task_tokens)
      return make_injection(Kind::task, std::move(text));
    const auto done = std::ranges::find(shown.todos, "completed", &Todo::status);
    const bool only_open = todo_weight <= lightest_todo && done == shown.todos.end();
    if (shown.files.size() > (only_open ? 1U : 8U)) {
      shown.files.erase(shown.files.begin());
    } else if (shown.commands.size() > (only_open ? 1U : 3U)) {
      shown.commands.erase(shown.commands.begin());
    } else if (todo_weight > lightest_todo) {
      todo_weight = todo_weight * 3 / 4;
    } else {
      shown.todos.erase(only_open ? shown.todos.end() - 1 : done);
    }
  }
}

}  // namespace reprise
