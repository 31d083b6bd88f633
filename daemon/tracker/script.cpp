#include "daemon/tracker/script.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/secrets/credentials.hpp"
#include "base/secrets/mask.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/folding.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/step_files.hpp"
#include "base/text/steps.hpp"
#include "daemon/tracker/check_commands.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_of_each = 12;

bool only_looks(const Step& step) {
  const std::string program = step.program();
  if (program == "git") {
    return is_one_of(subcommand_of(step),
                     "show log diff status grep blame branch remote config rev-parse rev-list "
                     "ls-files ls-tree ls-remote cat-file merge-base describe check-ignore");
  }
  if (program == "gh") return has_option(step, "view list api checks diff status");
  const bool is_one_liner =
      is_one_of(program, "python python3 node ruby") && has_option(step, "-c -e");
  return is_one_liner || has_option(step, "--help -h --version help") ||
         (!edits_in_place(step) &&
          is_one_of(
              program,
              "ls cat head tail nl find fd stat file wc sed awk grep egrep rg ag test [ [[ which "
              "type command pgrep ps lsof diff cmp jq du tree readlink realpath xargs sort"));
}

/// These hardly ever fail.
bool is_harmless(const Step& step) {
  return is_one_of(step.program(), "echo printf true export unset source . sleep mkdir date pwd");
}

/// The files among `words` that are plain paths, and no scratch files.
void add_files(const Step& step, std::span<const std::string> words,
               std::vector<std::string>& files) {
  const std::string working = step.folders.working;
  for (const std::string& word : words) {
    if (word.find_first_of("$*?{`\n") != std::string::npos || word.ends_with('/')) continue;
    const std::filesystem::path file = resolved(step.folders, word).lexically_normal();
    const bool is_scratch =
        file.native().starts_with("/dev/") || word.ends_with(".log") ||
        (file.native().starts_with("/tmp/") && !file.native().starts_with(working));
    const bool is_named_like_file = file.has_extension() || word.ends_with("file");
    if (!is_scratch && is_named_like_file && files.size() < most_of_each && mask_text(word) == word)
      add_once(files, file.string());
  }
}

void add_touched_files(const Step& step, Script& script) {
  add_files(step, files_changed_by(step), script.edits);
  add_files(step, files_printed_by(step), script.reads);
}

void add_work(const Step& step, Script& script) {
  add_touched_files(step, script);
  Script alone;
  add_touched_files(step, alone);
  for (PlannedCheck& check : script.checks)
    check.later_edits = std::max<std::int64_t>(check.later_edits, std::ssize(alone.edits));
}

/// The number in `head -20`, `tail -n 20` and their like.
std::int64_t lines_kept_by(const CommandWords& filter) {
  constexpr std::int64_t usual = 10;
  if (filter.size() < 2) return usual;
  const std::string& last = filter.back();
  return parse_count(last.substr(std::min(last.size(), last.find_first_not_of("-n")))).value_or(0);
}

void note_what_is_shown(const Step& step, PlannedCheck& check) {
  for (const CommandWords& filter : step.filters) {
    const std::string program = filter.empty() ? "" : filter.front();
    Shown shown = Shown::some;
    if (is_one_of(program, "cat tee")) continue;
    if (is_one_of(program, "head tail")) {
      shown = program == "head" ? Shown::start : Shown::end;
      check.lines = lines_kept_by(filter);
    } else if (is_one_of(program, "grep egrep rg")) {
      const auto any_word = [&](const auto& test) { return std::ranges::any_of(filter, test); };
      const bool inverts = any_word([](const auto& it) { return is_one_of(it, "-v -vE -Ev"); });
      const auto drops_errors = [&](const auto& it) { return inverts && holds(it, "error"); };
      if (any_word([](const auto& it) { return holds(it, "fail"); }) != inverts &&
          !any_word(drops_errors))
        shown = inverts ? Shown::unusual : Shown::verdicts;
    }
    check.shown = std::max(check.shown, shown);
  }
  if (!step.writes.empty()) check.shown = Shown::nothing;
}

/// For `echo "exit: $?"`.
std::optional<std::string> status_label_in(const Step& step, const Step& before) {
  const std::string text = step.program() == "echo" ? step.words.back() : "";
  const std::size_t at = text.find(before.has_own_status ? "$?" : "${PIPESTATUS[0]}");
  if (at == std::string::npos || at == 0 || before.stops_rest) return std::nullopt;
  return mask_text(text.substr(0, at));
}

bool may_be_stored(std::string_view command) {
  constexpr std::size_t longest = 2000;
  return command.size() <= longest && credentials_in(command, TextKind::command).empty();
}

std::optional<PlannedCheck> planned_check(const Step& step) {
  std::optional<CheckCommand> found = check_run_by(step);
  if (!found) return std::nullopt;
  std::string command = mask_command(step.text);
  if (!may_be_stored(step.text)) {  // The scope has the command's words.
    const std::vector<Step> masked = steps_of(command, step.folders);
    found = masked.empty() ? std::nullopt : check_run_by(masked.front());
  }
  if (!found) return std::nullopt;
  PlannedCheck check{.command = std::move(command),
                     .scope = std::move(found->scope),
                     .is_doubtful = found->is_doubtful,
                     .is_certain = step.is_certain,
                     .decides_exit = step.decides_exit,
                     .gates_next = step.stops_rest && step.has_own_status};
  note_what_is_shown(step, check);
  return check;
}

/// A check between `git stash` and `git stash pop` says nothing of the work.
bool checks_stashed_code(const std::vector<Step>& steps) {
  bool is_stashed = false;
  for (const Step& step : steps) {
    if (step.program() == "git" && subcommand_of(step) == "stash")
      is_stashed = !has_option(step, "pop apply list show drop");
    if (is_stashed && check_run_by(step)) return true;
  }
  return false;
}

}  // namespace

Script script_of(std::string_view command, const Folders& folders) {
  Script script;
  const std::vector<Step> steps = steps_of(command, folders);
  if (checks_stashed_code(steps)) return {.only_looks = true};
  for (std::size_t at = 0; at < steps.size(); ++at) {
    const Step& step = steps[at];
    std::optional<PlannedCheck> check =
        script.checks.size() < most_of_each ? planned_check(step) : std::nullopt;
    if (check) {
      if (at + 1 < steps.size()) check->status_label = status_label_in(steps[at + 1], step);
      script.checks.push_back(std::move(*check));
      continue;
    }
    if (!step.stops_rest && !script.checks.empty()) script.checks.back().gates_next = false;
    if (step.is_certain) add_work(step, script);
    script.has_other_work = script.has_other_work || (step.decides_exit && !is_harmless(step));
    if (step.program() == "git" && !only_looks(step)) script.changes_repository = true;
    if (step.program() == "git" && is_one_of(subcommand_of(step), "commit cherry-pick revert")) {
      script.commits = true;
      script.amends = has_option(step, "--amend");
    }
  }
  // Of the steps that can make it fail, the last is the one that says no.
  const auto last = std::ranges::find_if_not(steps.rbegin(), steps.rend(), is_harmless);
  script.only_looks = last != steps.rend() && (only_looks(*last) || !last->has_own_status);
  return script;
}

}  // namespace reprise
