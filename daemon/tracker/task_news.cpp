#include "daemon/tracker/task_news.hpp"

#include <algorithm>
#include <utility>

#include "base/secrets/mask.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"
#include "daemon/tracker/verdicts.hpp"

namespace reprise {
namespace {

/// From a line such as "[main 1a2b3c4] Fix the rounding".
std::optional<std::string> commit_in(std::string_view line) {
  constexpr std::size_t shortest_id = 7;
  const std::size_t end = line.find("] ");
  if (!line.starts_with('[') || end == std::string_view::npos) return std::nullopt;
  const std::size_t start = line.rfind(' ', end) + 1;
  const std::string_view id = line.substr(start, end - start);
  if (start == 0 || id.size() < shortest_id ||
      id.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return std::nullopt;
  return clipped_line(std::string(id) + mask_text(line.substr(end + 1)), 120);
}

void add_commits(Task& task, const Script& script, std::string_view output) {
  while (script.commits && !output.empty()) {
    if (std::optional<std::string> commit = commit_in(take_line(output)))
      task.add_commit(std::move(*commit), script.amends);
  }
}

void add_verdicts(Task& task, Verdicts verdicts, const std::optional<std::string>& id,
                  bool is_provisional) {
  if (id && !is_provisional)
    std::erase_if(task.checks, [&](const Check& it) { return it.id == id; });
  for (Check& run : verdicts.doubtful) {
    const auto is_covered = [&](const Check& it) {
      return covers(run.scopes.front(), it.scopes.front());
    };
    if (std::ranges::any_of(task.checks, is_covered)) verdicts.checks.push_back(std::move(run));
  }
  for (Check& run : verdicts.checks) {
    run.id = id;
    if (run.failed || !is_provisional) task.add(std::move(run));
  }
}

/// Takes out of `command` what is a check's verdict, or no failure worth telling of.
void interpret(Task& task, Command& command, const Script& script, bool is_provisional,
               const std::string& project) {
  const std::string output = command.error.value_or("");
  CommandOutcome outcome{command.failed, command.exit};
  if (command.error) outcome.output = output;
  Verdicts verdicts = judge(script, outcome);
  if (command.failed == true && !verdicts.is_other_failure) {
    command.fingerprint = "";
    command.error.reset();
  }
  // A check runs only after the steps before it, which is where edits usually are.
  if (command.failed != true || std::ranges::count(verdicts.checks, true, &Check::failed) > 0) {
    for (const std::string& file : script.edits) task.add_edit(file, project);
    for (const std::string& file : script.reads) task.add_read(file, project);
  }
  // A merge that has stopped, or a refused checkout, is followed up with other commands of git's.
  if (command.failed == false && script.changes_repository) {
    std::erase_if(task.commands, [](const Command& it) {
      return it.failed == true && holds_word(it.command, "git") && !holds_word(it.command, "push");
    });
  }
  add_commits(task, script, output);
  add_verdicts(task, std::move(verdicts), command.id, is_provisional);
}

}  // namespace

bool TaskNews::changes_task() const {
  return activity.todos || activity.todo_changes || activity.files || activity.commands ||
         activity.subagents || read;
}

void apply_news(Task& task, TaskNews news, const Folders& folders, const std::string& project) {
  std::vector<Command> commands =
      std::exchange(news.activity.commands, {}).value_or(std::vector<Command>());
  task.update(news.activity, project);
  if (news.read) task.add_read(*news.read, project);
  for (Command& command : commands) {
    const Command* known = command.command.empty() ? task.find_corrected(command) : nullptr;
    if (known != nullptr && !command.id) command.id = known->id;
    const bool is_running = command.job && !command.failed;
    if (!is_running) {
      const std::string& text = known != nullptr ? known->command : command.command;
      interpret(task, command, news.script ? *news.script : script_of(text, folders),
                news.is_provisional || (!news.script && !command.failed), project);
    }
    task.add(std::move(command));
  }
}

}  // namespace reprise
