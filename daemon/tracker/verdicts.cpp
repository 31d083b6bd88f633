#include "daemon/tracker/verdicts.hpp"

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/text/excerpts.hpp"
#include "base/text/failure_lines.hpp"
#include "base/text/lines.hpp"
#include "proto/redaction.hpp"

namespace reprise {
namespace {

/// What a command's output shows.
class Evidence {
 public:
  explicit Evidence(std::string_view output)
      : text_(without_controls(output)), lower_(ascii_lower(text_)) {
    for (std::string_view rest = text_; !rest.empty(); ++lines_) {
      const std::string_view line = take_line(rest);
      const LineKind kind = kind_of_line(line);
      kinds_.insert(kind);
      if (kind == LineKind::run_failed) failed_runs_.append(line).append("\n");
    }
  }

  [[nodiscard]] bool has(LineKind kind) const { return kinds_.contains(kind); }
  [[nodiscard]] bool tests_failed() const {
    return has(LineKind::failed_test) || has(LineKind::tests_failed);
  }
  /// More than that a runner's command has exited with an error.
  [[nodiscard]] bool has_fault() const {
    return tests_failed() || has(LineKind::lint_failed) || has(LineKind::diagnostic) ||
           has(LineKind::crash);
  }
  [[nodiscard]] bool has_failure() const { return has_fault() || has(LineKind::run_failed); }
  [[nodiscard]] bool names_as_failed(const std::string& task) const {
    return holds_word(failed_runs_, task);
  }
  [[nodiscard]] std::int64_t lines() const { return lines_; }

  /// The command was mistyped, or run in the wrong place.
  [[nodiscard]] bool is_slip() const {
    if (says({"exec format error"}) && !has(LineKind::failed_test)) return true;
    if (tests_failed() && !says({"[setup failed]"})) return false;
    // A check that has run may print any of these words.
    if (has(LineKind::tests_passed) || has(LineKind::lint_failed) ||
        (has(LineKind::passed_test) && !has_failure()))
      return false;
    return says({"command not found",
                 ": not found",
                 "no such task",
                 "no task ",
                 "missing script",
                 "script not found",
                 "no rule to make target",
                 "no makefile found",
                 "no module named pytest",
                 "could not determine executable",
                 "unknown command",
                 "unknown flag",
                 "unknown option",
                 "unrecognized ",
                 "invalid option",
                 "usage:",
                 "flag provided but not defined",
                 "not a git repository",
                 "did not match any",
                 "does not contain main module",
                 "cannot find main module",
                 "nothing to commit",
                 "no go files in",
                 "named files must",
                 "directory not found",
                 "is not in std",
                 "could not find `cargo.toml`",
                 "could not read package.json",
                 "no matches found",
                 "unexpected eof while",
                 "syntax error near",
                 "can't cd",
                 "parallel golangci-lint is running"}) ||
           (!has_fault() && says({"no such file", "cannot open", "can't open"}));
  }
  [[nodiscard]] bool ran_nothing() const {
    return says({"no tests to run", "no tests ran", "no tests found", "no tests were found",
                 "no test files found", "ran 0 tests"}) &&
           !says({"--- pass"}) && lines_ <= 4;
  }
  [[nodiscard]] bool is_cut() const {
    return says({" truncated", "output too large", "<persisted-output>", "cut here;"});
  }

  /// The number after the first `label`.
  [[nodiscard]] std::optional<std::int64_t> status_after(const std::string& label) const {
    const std::size_t at = text_.find(label);
    if (at == std::string::npos || at != text_.rfind(label)) return std::nullopt;
    const std::string_view rest = std::string_view(text_).substr(at + label.size());
    return parse_count(rest.substr(0, rest.find_first_not_of("0123456789")));
  }

 private:
  [[nodiscard]] bool says(std::initializer_list<const char*> phrases) const {
    return std::ranges::any_of(
        phrases, [&](const char* it) { return lower_.find(it) != std::string::npos; });
  }

  std::string text_;
  std::string lower_;
  std::set<LineKind> kinds_;
  std::string failed_runs_;
  std::int64_t lines_ = 0;
};

bool may_run_tests(const PlannedCheck& check) {
  return check.scope.kind == CheckKind::test || check.scope.kind == CheckKind::script;
}

bool is_projects_script(const PlannedCheck& check) {
  return check.scope.tool.starts_with('/');
}

class Judge {
 public:
  Judge(const Script& script, const CommandOutcome& outcome)
      : script_(script),
        checks_(script.checks),
        outcome_(outcome),
        seen_(outcome.output.value_or("")) {}

  Verdicts run() && {
    const bool has_failed = outcome_.failed == true;
    const bool is_slip = seen_.is_slip() || outcome_.exit == 126 || outcome_.exit == 127;
    // A time limit or the user has ended it.
    const bool was_ended = outcome_.exit == 124 || outcome_.exit == 130 || outcome_.exit == 137 ||
                           outcome_.exit == 143;
    for (std::size_t at = 0; at < checks_.size(); ++at) note_status(at);
    if (is_slip && passed_.size() < checks_.size()) return {};
    if (!was_ended || seen_.has_fault()) find_failures();

    Verdicts verdicts;
    for (std::size_t at = 0; at < checks_.size(); ++at) add_verdict(at, verdicts);
    const bool is_explained = std::ranges::count(verdicts.checks, true, &Check::failed) > 0;
    verdicts.is_other_failure = has_failed && !is_slip && !script_.only_looks && !is_explained;
    return verdicts;
  }

 private:
  using Places = std::vector<std::size_t>;

  void note_status(std::size_t at) {
    const PlannedCheck& check = checks_[at];
    const auto printed =
        check.status_label ? seen_.status_after(*check.status_label) : std::nullopt;
    if (printed == 0 || (check.decides_exit && outcome_.failed == false)) passed_.insert(at);
    if (printed > 0 && !check.is_doubtful) failures_[at] = {at};
  }

  template <class Test>
  [[nodiscard]] Places those(const Places& places, const Test& test) const {
    Places found = places;
    std::erase_if(found, [&](std::size_t at) { return !test(checks_[at]); });
    return found;
  }

  void find_failures() {
    Places suspects;
    Places all;
    for (std::size_t at = 0; at < checks_.size(); ++at) {
      all.push_back(at);
      if (!passed_.contains(at)) suspects.push_back(at);
    }
    if (!failures_.empty()) return;
    // A project's task or script may print its failures, and exit with 0 all the same.
    if (suspects.empty() && seen_.tests_failed()) {
      return blame(those(all, [](const PlannedCheck& it) {
        return may_run_tests(it) && (it.scope.task || is_projects_script(it));
      }));
    }
    if (!seen_.has_failure()) {
      if (outcome_.failed == true && !script_.has_other_work)
        blame(without_cleared(those(suspects, std::mem_fn(&PlannedCheck::decides_exit))));
      return;
    }
    blame(those(suspects, [this](const PlannedCheck& it) {
      return it.scope.task && seen_.names_as_failed(*it.scope.task);
    }));
    if (!failures_.empty()) return;
    if (seen_.tests_failed()) blame(those(suspects, may_run_tests));
    if (seen_.has(LineKind::lint_failed)) {
      blame(those(suspects, [](const PlannedCheck& it) {
        return it.scope.kind == CheckKind::lint || it.scope.kind == CheckKind::types;
      }));
    }
    if (failures_.empty() && outcome_.failed == true && !script_.has_other_work)
      blame(without_cleared(those(suspects, std::mem_fn(&PlannedCheck::decides_exit))));
    if (failures_.empty())
      blame(those(suspects, [this](const PlannedCheck& it) { return !has_own_pass(it); }));
  }

  /// Those that have not said that they passed, or else all.
  [[nodiscard]] Places without_cleared(const Places& places) const {
    const Places rest = those(places, [this](const PlannedCheck& it) { return !has_own_pass(it); });
    return rest.empty() ? places : rest;
  }

  /// One of these has failed, or several.
  void blame(Places places) {
    if (!seen_.tests_failed())
      places = those(places, [](const PlannedCheck& it) { return !it.is_doubtful; });
    if (places.empty()) return;
    for (const std::size_t at : places) {
      passed_.erase(at);
      failures_[at] = {};
    }
    for (std::size_t at = places.front(); at > 0 && checks_[at - 1].gates_next; --at)
      passed_.insert(at - 1);
    failures_[places.front()] = std::move(places);
  }

  [[nodiscard]] bool has_own_pass(const PlannedCheck& check) const {
    if (!may_run_tests(check)) {
      return seen_.has(LineKind::lint_passed) && !seen_.has(LineKind::lint_failed) &&
             !seen_.has(LineKind::diagnostic);
    }
    if (seen_.tests_failed()) return false;
    return seen_.has(LineKind::tests_passed) ||
           (seen_.has(LineKind::passed_test) && check.shown != Shown::some);
  }

  /// For a check whose exit status is not known.
  [[nodiscard]] bool shows_pass(const PlannedCheck& check) const {
    constexpr std::int64_t enough_lines = 3;
    const bool may_go_on =
        check.lines > 0 && check.shown != Shown::end && seen_.lines() >= check.lines;
    if (!outcome_.output || check.shown == Shown::nothing || may_go_on || seen_.is_cut())
      return false;
    if (seen_.has_failure()) return has_own_pass(check) && !failures_.empty();
    if (has_own_pass(check)) return !is_projects_script(check) || !seen_.has(LineKind::error);
    // A compiler or a linter says nothing when all is well, and nor do tests whose passes are
    // filtered out.
    const bool is_quiet =
        check.shown == Shown::unusual || (!may_run_tests(check) && check.shown <= Shown::start);
    return is_quiet && !is_projects_script(check) && check.is_certain &&
           (outcome_.failed == false || seen_.lines() == 0) && !seen_.has(LineKind::error) &&
           !seen_.has(LineKind::located) && (check.lines == 0 || check.lines >= enough_lines);
  }

  [[nodiscard]] bool was_skipped(std::size_t at) const {
    for (; at > 0 && checks_[at - 1].gates_next; --at) {
      if (failures_.contains(at - 1)) return true;
    }
    return false;
  }

  [[nodiscard]] Check failure_of(const Places& places) const {
    Check run{.failed = true, .edits = checks_[places.back()].later_edits};
    for (const std::size_t at : places) {
      if (at != places.front()) run.command += checks_[at - 1].gates_next ? " && " : "; ";
      run.command += checks_[at].command;
      run.scopes.push_back(checks_[at].scope);
      if (checks_[at].decides_exit && outcome_.exit != 0) run.exit = outcome_.exit;
    }
    run.error = redact_for_storage(
                    Command{.failed = true, .error = std::string(outcome_.output.value_or(""))})
                    .error;
    return run;
  }

  void add_verdict(std::size_t at, Verdicts& verdicts) const {
    if (const auto failure = failures_.find(at); failure != failures_.end()) {
      if (!failure->second.empty()) verdicts.checks.push_back(failure_of(failure->second));
      return;
    }
    const PlannedCheck& check = checks_[at];
    if (was_skipped(at) || (may_run_tests(check) && seen_.ran_nothing())) return;
    Check run{.command = check.command, .scopes = {check.scope}, .edits = check.later_edits};
    const bool is_belied =
        check.scope.kind == CheckKind::test && seen_.tests_failed() && failures_.empty();
    if ((passed_.contains(at) && !is_belied) || shows_pass(check)) run.failed = false;
    if (!check.is_doubtful || (run.failed && seen_.has(LineKind::tests_passed))) {
      verdicts.checks.push_back(std::move(run));
    } else if (run.failed) {
      verdicts.doubtful.push_back(std::move(run));
    }
  }

  const Script& script_;
  const std::vector<PlannedCheck>& checks_;
  const CommandOutcome& outcome_;
  Evidence seen_;
  std::set<std::size_t> passed_;
  /// For each check that may have failed. The first of a group has all its places, and the others
  /// none.
  std::map<std::size_t, Places> failures_;
};

}  // namespace

Verdicts judge(const Script& script, const CommandOutcome& outcome) {
  if (script.checks.empty() && outcome.failed != true) return {};
  return Judge(script, outcome).run();
}

}  // namespace reprise
