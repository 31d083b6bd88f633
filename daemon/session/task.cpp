#include "daemon/session/task.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/tokens.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_todos = 200;
constexpr std::size_t most_files = 60;
constexpr std::size_t most_reads = 30;
constexpr std::size_t most_commits = 10;
constexpr std::size_t most_checks = 12;  ///< That have failed, and as many others.
constexpr std::size_t most_failures = 8;
constexpr std::size_t most_unknown = 6;
constexpr std::size_t most_running = 16;
constexpr std::size_t most_lost = 3;
constexpr std::size_t most_conclusions = 5;

void change_todo(std::vector<Todo>& todos, const Todo& change) {
  const auto is_named = [&](const Todo& todo) {
    return change.id ? todo.id == change.id : change.if_status.has_value();
  };
  const auto set_fields = [&](Todo& todo) {
    if (change.content) todo.content = clipped_line(*change.content);
    if (change.status) todo.status = clipped_line(*change.status, 40);
  };
  for (Todo& todo : todos) {
    if (is_named(todo) && (!change.if_status || todo.status == change.if_status)) set_fields(todo);
  }
  if (change.content && (change.id || !change.if_status) && std::ranges::none_of(todos, is_named))
    set_fields(todos.emplace_back(Todo{.id = change.id}));
  std::erase_if(todos, [](const Todo& todo) { return todo.status == "deleted"; });
}

/// Of the items that `is_meant`, removes all but the last `most`. Returns how many that were.
template <class T, class Test>
std::int64_t keep_last_of(std::vector<T>& list, std::size_t most, const Test& is_meant) {
  std::ptrdiff_t excess = std::ranges::count_if(list, is_meant) - static_cast<std::ptrdiff_t>(most);
  return static_cast<std::int64_t>(
      std::erase_if(list, [&](const T& each) { return is_meant(each) && excess-- > 0; }));
}

template <class Run>
std::int64_t limit_runs(std::vector<Run>& runs) {
  return keep_last_of(runs, most_running,
                      [](const Run& it) { return it.state == RunState::running; }) +
         keep_last_of(runs, most_lost, [](const Run& it) { return it.state == RunState::lost; });
}

/// Makes `entry` the last. Returns how many others have had to go.
std::int64_t add_latest(std::vector<std::string>& list, std::string entry, std::size_t most) {
  std::erase(list, entry);
  if (!entry.empty()) list.push_back(std::move(entry));
  return keep_last_of(list, most, [](const std::string&) { return true; });
}

std::string relative_to(const std::string& project, const std::string& path) {
  return clipped_line(path.starts_with(project + "/") ? path.substr(project.size() + 1) : path);
}

/// Its first two words, which a second try of it usually shares.
std::string_view start_of(const Command& command) {
  std::string_view text = command.command;
  if (const std::size_t end = text.find("&& ");
      text.starts_with("cd ") && end != std::string_view::npos)
    text.remove_prefix(end + 3);
  return text.substr(0, text.find(' ', text.find(' ') + 1));
}

void update(Command& known, Command news) {
  if (!news.command.empty() && news.fingerprint) {
    known.command = std::move(news.command);
    known.fingerprint = std::move(news.fingerprint);
  } else if (news.fingerprint == "") {
    known.fingerprint = "";
  }
  if (news.failed) known.failed = news.failed;
  if (news.exit) known.exit = news.exit;
  if (news.error) known.error = std::move(news.error);
  if (news.job) known.job = std::move(news.job);
  if (!known.job) return;
  if (news.state) known.state = news.state;
  if (known.failed) known.state = RunState::ended;
}

void note_subagent(std::vector<Subagent>& subagents, Subagent news) {
  if (const auto known = std::ranges::find(subagents, news.id, &Subagent::id);
      known != subagents.end()) {
    if (!news.title) news.title = known->title;
    if (!news.conclusion && news.state != RunState::running) news.conclusion = known->conclusion;
    subagents.erase(known);
  }
  if (news.title) subagents.push_back(std::move(news));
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
  for (const std::string& path : activity.files.value_or(std::vector<std::string>()))
    add_edit(path, project);
  for (const Subagent& each : activity.subagents.value_or(std::vector<Subagent>())) {
    note_subagent(subagents, redact_for_storage(each));
    dropped.subagents +=
        limit_runs(subagents) + keep_last_of(subagents, most_conclusions,
                                             [](const Subagent& it) { return !is_unfinished(it); });
  }
}

void Task::add_edit(const std::string& path, const std::string& project) {
  const std::string file = relative_to(project, path);
  if (file.empty()) return;
  // The files that have been edited since a check are the last so many.
  const auto later_files = std::ranges::find(files.rbegin(), files.rend(), file) - files.rbegin();
  const bool is_new = later_files == std::ssize(files);
  for (Check& check : checks) check.edits += is_new || later_files >= check.edits ? 1 : 0;
  dropped.files += add_latest(files, file, most_files);
}

void Task::add_read(const std::string& path, const std::string& project) {
  dropped.reads += add_latest(reads, relative_to(project, path), most_reads);
}

void Task::add_commit(std::string commit, bool amends) {
  if (amends && !commits.empty() && std::ranges::count(commits, commit) == 0) commits.pop_back();
  dropped.commits += add_latest(commits, std::move(commit), most_commits);
}

void Task::add(Check run) {
  add_check(checks, std::move(run));
  dropped.checks +=
      keep_last_of(checks, most_checks, [](const Check& it) { return it.failed == true; }) +
      keep_last_of(checks, most_checks, [](const Check& it) { return it.failed != true; });
}

void Task::add(Command command) {
  command = redact_for_storage(std::move(command));
  if (command.job && !command.state)
    command.state = command.failed ? RunState::ended : RunState::running;
  if (const Command* known = find_corrected(command)) {
    const auto place = commands.begin() + (known - commands.data());
    reprise::update(*place, std::move(command));
    if (!is_unfinished(*place)) std::rotate(place, place + 1, commands.end());
  } else if (!command.command.empty()) {
    commands.push_back(std::move(command));
  }

  std::vector<Command> kept;
  for (const Command& each : commands) {
    if (is_unfinished(each) || is_open_failure(each) || (!each.failed && !each.state && each.id))
      kept.push_back(each);
  }
  commands = std::move(kept);
  keep_last_of(commands, most_failures, [](const Command& it) { return it.failed == true; });
  keep_last_of(commands, most_unknown, [](const Command& it) { return !it.failed && !it.state; });
  dropped.jobs += limit_runs(commands);
}

const Command* Task::find_corrected(const Command& news) const {
  const auto known = std::ranges::find_if(commands, [&](const Command& each) {
    if (news.id && each.id == news.id) return true;
    return news.job && news.command.empty() && each.job == news.job && is_unfinished(each);
  });
  return known != commands.end() ? &*known : nullptr;
}

bool Task::is_open_failure(const Command& command) const {
  if (command.failed != true || command.fingerprint.value_or("").empty()) return false;
  return std::none_of(&command + 1, commands.data() + commands.size(), [&](const Command& later) {
    return (later.failed && later.fingerprint == command.fingerprint) ||
           (later.failed == false && start_of(later) == start_of(command));
  });
}

void Task::begin_request() {
  std::erase_if(commands, [](const Command& it) { return it.failed.has_value(); });
}

void Task::host_restarted() {
  const auto lose = [](auto& runs) {
    for (auto& run : runs) {
      if (run.state == RunState::running) run.state = RunState::lost;
    }
    return limit_runs(runs);
  };
  dropped.jobs += lose(commands);
  dropped.subagents += lose(subagents);
}

std::string clipped_line(std::string_view text, std::int64_t weight) {
  const std::string line = one_line(text);
  return weight_of(line) <= weight ? line : std::string(prefix_within(line, weight - 3)) + "...";
}

}  // namespace reprise
