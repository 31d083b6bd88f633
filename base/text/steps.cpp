#include "base/text/steps.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "base/text/lists.hpp"

namespace reprise {
namespace {

constexpr int most_shells = 3;

bool is_assignment(std::string_view word) {
  const std::size_t end = word.find('=');
  return end != std::string_view::npos && end > 0 && word.find_first_of("-/. ") > end;
}

/// How many of `words` only say how to run the program that follows them.
std::size_t wrapper_size(std::span<const std::string> words) {
  const auto next = [&](std::size_t at) { return at < words.size() ? words[at] : std::string(); };
  const auto with_options = [&](std::size_t size, std::string_view with_value = {}) {
    while (next(size).starts_with('-')) size += is_one_of(next(size), with_value) ? 2U : 1U;
    return size;
  };
  const std::string first = std::filesystem::path(words[0]).filename();
  if (is_assignment(words[0]) || is_one_of(first, "do then else elif if while until ! { time exec"))
    return 1;
  if (is_one_of(first, "env sudo doas")) return with_options(1, "-u -g -C");
  if (is_one_of(first, "nice nohup setsid stdbuf npx bunx uvx xvfb-run caffeinate"))
    return with_options(1, "-n");
  if (is_one_of(first, "timeout gtimeout")) return with_options(1, "-s -k") + 1;
  if (first.starts_with("python") && next(1) == "-m") return 2;
  if (is_one_of(first, "uv poetry pipenv pdm hatch") && next(1) == "run") return with_options(2);
  if (is_one_of(first, "pnpm npm yarn bun bundle mise") && is_one_of(next(1), "exec dlx x")) {
    const auto end = std::ranges::find(words, "--");
    return first == "mise" && end != words.end() ? static_cast<std::size_t>(end - words.begin()) + 1
                                                 : with_options(2);
  }
  return 0;
}

/// Its words without redirections. Where its output goes is added to `writes`.
CommandWords without_redirections(const ShellCommand& command, std::vector<std::string>& writes) {
  CommandWords words;
  for (std::size_t at = 0; at < command.words.size(); ++at) {
    const ShellWord& word = command.words[at];
    if (!word.is_operator) {
      words.push_back(word.text);
      continue;
    }
    std::string stream;
    if (at > 0 && !words.empty() && is_one_of(words.back(), "1 2") &&
        command.words[at - 1].places.back() + 1 == word.places.front()) {
      stream = words.back();
      words.pop_back();
    }
    if (++at < command.words.size() && word.text.ends_with('>') && stream != "2")
      writes.push_back(command.words[at].text);
  }
  return words;
}

/// The same without wrappers.
CommandWords plain_words(const ShellCommand& command, std::vector<std::string>& writes) {
  CommandWords words = without_redirections(command, writes);
  while (!words.empty()) {
    const std::size_t size = std::min(words.size(), wrapper_size(words));
    if (size == 0) break;
    words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(size));
  }
  return words;
}

bool is_shell(const std::string& program) {
  return is_one_of(std::filesystem::path(program).filename().native(), "sh bash zsh dash");
}

/// Null unless `words` have a shell run a script that is given as an argument.
const std::string* inner_script(std::span<const std::string> words) {
  if (!is_shell(words.front())) return nullptr;
  for (std::size_t at = 1; at + 1 < words.size() && words[at].starts_with('-'); ++at) {
    if (words[at].starts_with("--")) continue;
    if (words[at].find('c') != std::string::npos) return &words[at + 1];
    if (words[at].ends_with('o')) ++at;
  }
  return nullptr;
}

/// Without its data. A `$(...)` stands as a `$` in its word.
std::vector<ShellCommand> commands_run_by(std::string_view script) {
  std::vector<ShellCommand> commands;
  for (ShellCommand& each : parse_commands(script)) {
    if (each.is_data || each.words.empty()) continue;
    if (!each.is_rest || commands.empty()) {
      commands.push_back(std::move(each));
      continue;
    }
    ShellCommand& start = commands.back();
    for (ShellWord& word : each.words) {
      if (word.places.front() == start.end && !word.is_operator) {
        start.words.back().text += word.text;
      } else {
        start.words.push_back(std::move(word));
      }
    }
    start.joint = each.joint;
    start.end = each.end;
  }
  return commands;
}

class StepFinder {
 public:
  StepFinder(std::string_view script, Folders folders, int shells)
      : script_(script), shells_(shells), folders_{std::move(folders)} {}

  std::vector<Step> run() && {
    const std::vector<ShellCommand> commands = commands_run_by(script_);
    for (std::span<const ShellCommand> rest = commands; !rest.empty();) {
      std::size_t size = 1;
      while (size < rest.size() && rest[size - 1].joint == Joint::pipe) ++size;
      add(rest.first(size));
      rest = rest.subspan(size);
    }
    bool reaches_end = true;
    for (Step& step : std::span(steps_) | std::views::reverse) {
      reaches_end = &step == &steps_.back() ? last_joint_ != Joint::background
                                            : step.stops_rest && (reaches_end || exits_at_error_);
      step.decides_exit = reaches_end && step.has_own_status && step.is_certain;
    }
    return std::move(steps_);
  }

 private:
  void add(std::span<const ShellCommand> pipeline) {
    const ShellCommand& first = pipeline.front();
    folders_.resize(first.depth + 1, folders_.back());
    const Joint joint = pipeline.back().joint;
    const std::size_t from = first.words.front().places.front();
    Step step{
        .text = std::string(script_.substr(from, pipeline.back().end - from)),
        .folders = folders_.back(),
        .is_certain = std::exchange(last_joint_, joint) != Joint::on_failure &&
                      !is_one_of(first.words.front().text, "then else elif do !"),
        .has_own_status = pipeline.size() == 1 || has_pipefail_,
        .stops_rest = joint == Joint::on_success || (joint == Joint::always && exits_at_error_)};
    step.words = plain_words(first, step.writes);
    for (const ShellCommand& each : pipeline.subspan(1))
      step.filters.push_back(plain_words(each, step.writes));
    if (step.words.empty() && !step.writes.empty()) step.words = {":"};  // As in "> file".
    if (step.words.empty() || step.words.front() == "}") return;
    if (is_one_of(step.words.front(), "cd pushd")) return change_folder(step.words);
    if (step.words.front() == "set") return set_options(step.words);
    if (const std::string* inner = shells_ < most_shells ? inner_script(step.words) : nullptr)
      return add_inner(*inner, step);
    steps_.push_back(std::move(step));
  }

  void add_inner(const std::string& script, const Step& shell) {
    std::vector<Step> inner = StepFinder(script, shell.folders, shells_ + 1).run();
    if (!inner.empty()) inner.back().stops_rest = shell.stops_rest;
    for (Step& each : inner) {
      each.is_certain = each.is_certain && shell.is_certain;
      each.has_own_status = each.has_own_status && shell.has_own_status;
      std::ranges::copy(shell.filters, std::back_inserter(each.filters));
      std::ranges::copy(shell.writes, std::back_inserter(each.writes));
      steps_.push_back(std::move(each));
    }
  }

  void change_folder(const CommandWords& words) {
    Folders& folders = folders_.back();
    std::string place = words.size() > 1 ? words.back() : "~/";
    if (place == "$") place = "$(...)";
    // A host may name the folder as the command has left it.
    if (!folders.working.native().ends_with('/' + place))
      folders.working = resolved(folders, place).lexically_normal();
  }

  void set_options(const CommandWords& words) {
    has_pipefail_ = has_pipefail_ || std::ranges::count(words, "pipefail") > 0;
    if (words.size() > 1 && words[1].find('e') != std::string::npos)
      exits_at_error_ = words[1].starts_with('-');
  }

  std::string_view script_;
  int shells_;
  std::vector<Folders> folders_;  ///< Of each subshell that is open.
  std::vector<Step> steps_;
  Joint last_joint_ = Joint::always;
  bool has_pipefail_ = false;
  bool exits_at_error_ = false;
};

/// As `wrapper_size`, with the programs that do more than to run another.
std::size_t starter_size(std::span<const std::string> words) {
  const bool is_question = words.size() > 1 && is_one_of(words[1], "-v -V");
  if ((!is_shell(words[0]) && !is_one_of(words[0], "command xargs source .")) || is_question)
    return wrapper_size(words);
  std::size_t size = 1;
  while (size < words.size() && words[size].starts_with('-'))
    size += words[0] == "xargs" && is_one_of(words[size], "-n -I -L -P -d") ? 2U : 1U;
  return size;
}

void add_programs(std::string_view script, int shells, std::vector<CommandWords>& programs) {
  if (shells > most_shells) return;
  for (const std::string_view inner : substitutions_in(script))
    add_programs(inner, shells + 1, programs);
  for (const ShellCommand& command : commands_run_by(script)) {
    std::vector<std::string> writes;
    const CommandWords all = without_redirections(command, writes);
    for (std::span words = all; !words.empty();) {
      programs.emplace_back(words.begin(), words.end());
      const std::string* inner = inner_script(words);
      if (inner != nullptr) add_programs(*inner, shells + 1, programs);
      if (words.front() == "eval")
        add_programs(with_spaces(words.subspan(1)), shells + 1, programs);
      const std::size_t size = inner == nullptr ? starter_size(words) : 0;
      words = words.subspan(size == 0 ? words.size() : std::min(size, words.size()));
    }
  }
}

}  // namespace

std::filesystem::path resolved(const Folders& folders, std::string_view path) {
  for (const std::string_view lead : {"~/", "$HOME/", "${HOME}/"}) {
    if (path.starts_with(lead)) return folders.home / path.substr(lead.size());
  }
  return folders.working / path;
}

std::string Step::program() const {
  return std::filesystem::path(words.front()).filename();
}

std::vector<Step> steps_of(std::string_view script, Folders folders) {
  return StepFinder(script, std::move(folders), 0).run();
}

std::vector<CommandWords> programs_started_by(std::string_view script) {
  std::vector<CommandWords> programs;
  add_programs(script, 0, programs);
  return programs;
}

std::string with_spaces(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(word);
  return line;
}

}  // namespace reprise
