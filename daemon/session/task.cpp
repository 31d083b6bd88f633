#include "daemon/session/task.hpp"

#include <algorithm>
#include <span>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/tokens.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_todos = 200;
constexpr std::size_t most_files = 30;
constexpr std::size_t most_failures = 8;
constexpr std::size_t most_failed_looks = 2;
constexpr std::size_t most_running = 16;
constexpr std::size_t most_lost = 3;
constexpr std::size_t most_conclusions = 5;

void change_todo(std::vector<Todo>& todos, const Todo& change) {
  auto todo = change.id ? std::ranges::find(todos, change.id, &Todo::id) : todos.end();
  if (todo == todos.end() && !change.content) return;
  if (todo == todos.end()) todo = todos.insert(todo, {.id = change.id});
  if (change.content) todo->content = clipped_line(*change.content);
  if (change.status) todo->status = clipped_line(*change.status, 40);
  if (change.status == "deleted") todos.erase(todo);
}

/// Of the items that `is_meant`, removes all but the last `most`.
template <class T, class Test>
void keep_last_of(std::vector<T>& list, std::size_t most, const Test& is_meant) {
  std::ptrdiff_t excess = std::ranges::count_if(list, is_meant) - static_cast<std::ptrdiff_t>(most);
  std::erase_if(list, [&](const T& each) { return is_meant(each) && excess-- > 0; });
}

template <class Run>
void limit_runs(std::vector<Run>& runs) {
  keep_last_of(runs, most_running, [](const Run& run) { return run.state == RunState::running; });
  keep_last_of(runs, most_lost, [](const Run& run) { return run.state == RunState::lost; });
}

/// Some programs answer "no" with the status 1, and nobody would run them until they succeed.
bool is_mere_answer(const Command& command) {
  const std::string_view line = command.command;
  return command.exit == 1 &&
         is_one_of(line.substr(0, line.find(' ')),
                   "grep egrep rg test [ which pgrep diff cmp command") &&
         line.find_first_of("&;|") == std::string_view::npos;
}

/// A look for a file that is not there must not push out the failure of a build or a test.
bool is_mere_look(const Command& command) {
  const std::string_view line = command.command;
  return is_one_of(line.substr(0, line.find(' ')),
                   "ls cat head tail find stat file wc sed grep rg cd") &&
         line.find_first_of("&;") == std::string_view::npos;
}

void update(Command& known, Command news) {
  if (!news.command.empty() && news.fingerprint) {
    known.command = std::move(news.command);
    known.fingerprint = std::move(news.fingerprint);
  }
  if (news.failed) known.failed = news.failed;
  if (news.exit) known.exit = news.exit;
  if (news.error) known.error = std::move(news.error);
  if (news.job) known.job = std::move(news.job);
  if (!known.job) return;
  if (news.state) known.state = news.state;
  if (known.failed) known.state = RunState::ended;
}

void note_command(std::vector<Command>& commands, Command news) {
  if (news.job && !news.state) news.state = news.failed ? RunState::ended : RunState::running;
  const auto known = std::ranges::find_if(commands, [&](const Command& each) {
    if (news.id && each.id == news.id) return true;
    return news.job && news.command.empty() && each.job == news.job && is_unfinished(each);
  });
  if (known == commands.end()) {
    if (!news.command.empty() || !(news.id || news.job)) commands.push_back(std::move(news));
    return;
  }
  const bool was_running = is_unfinished(*known);
  update(*known, std::move(news));
  // Its outcome is newer than those of the commands that ran meanwhile.
  if (was_running && !is_unfinished(*known)) std::rotate(known, known + 1, commands.end());
}

void drop_old_commands(Task& task) {
  std::vector<Command> kept;
  std::size_t failures = 0;
  std::size_t looks = 0;
  for (std::size_t index = task.commands.size(); index-- > 0;) {
    const Command& command = task.commands[index];
    const bool is_open =
        task.is_open_failure(index) &&
        (is_mere_look(command) ? ++looks <= most_failed_looks : ++failures <= most_failures);
    if (is_open || is_unfinished(command) || kept.size() < Task::last_commands)
      kept.insert(kept.begin(), command);
  }
  task.commands = std::move(kept);
  limit_runs(task.commands);
}

void note_subagent(std::vector<Subagent>& subagents, Subagent news) {
  if (const auto known = std::ranges::find(subagents, news.id, &Subagent::id);
      known != subagents.end()) {
    if (!news.title) news.title = known->title;
    if (!news.conclusion && news.state != RunState::running) news.conclusion = known->conclusion;
    subagents.erase(known);
  }
  if (news.title) subagents.push_back(std::move(news));
  limit_runs(subagents);
  keep_last_of(subagents, most_conclusions, [](const Subagent& it) { return !is_unfinished(it); });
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
    note_command(commands, redact_for_storage(each));
    drop_old_commands(*this);
  }
  for (const Subagent& each : activity.subagents.value_or(std::vector<Subagent>()))
    note_subagent(subagents, redact_for_storage(each));
}

void Task::make_latest(const std::optional<std::string>& id) {
  const auto known = id ? std::ranges::find(commands, id, &Command::id) : commands.end();
  if (known != commands.end()) std::rotate(known, known + 1, commands.end());
}

bool changes_task(const ReportActivity::Params& activity) {
  return activity.todos || activity.todo_changes || activity.files || activity.commands ||
         activity.subagents;
}

bool Task::is_open_failure(std::size_t index) const {
  const Command& command = commands[index];
  // Without a fingerprint, no later command can be told to be the same.
  if (command.failed != true || command.fingerprint.value_or("").empty() || is_mere_answer(command))
    return false;
  return std::ranges::none_of(std::span(commands).subspan(index + 1), [&](const Command& later) {
    return later.failed && later.fingerprint == command.fingerprint;
  });
}

void Task::host_restarted() {
  const auto lose = [](auto& runs) {
    for (auto& run : runs) {
      if (run.state == RunState::running) run.state = RunState::lost;
    }
    limit_runs(runs);
  };
  lose(commands);
  lose(subagents);
}

std::string clipped_line(std::string_view text, std::int64_t weight) {
  const std::string line = one_line(text);
  return weight_of(line) <= weight ? line : std::string(prefix_within(line, weight - 3)) + "...";
}

}  // namespace reprise
