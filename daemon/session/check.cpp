#include "daemon/session/check.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/text/excerpts.hpp"
#include "base/text/failure_lines.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "daemon/skills/output_lines.hpp"

namespace reprise {
namespace {

bool has_all(const std::vector<std::string>& list, const std::vector<std::string>& wanted) {
  return std::ranges::all_of(wanted,
                             [&](const auto& it) { return std::ranges::count(list, it) > 0; });
}

bool is_whole(const CheckScope& scope) {
  return scope.filters.empty() && scope.limits.empty() &&
         scope.targets == std::vector{scope.folder + '/'};
}

/// Below a folder there may be another project. Go is run from any folder of one.
bool is_same_project(const CheckScope& wide, const CheckScope& narrow) {
  return wide.folder == narrow.folder || (narrow.tool.starts_with("go ") && !is_whole(narrow) &&
                                          narrow.folder.starts_with(wide.folder + '/'));
}

bool reaches(const CheckScope& wide, const CheckScope& narrow) {
  if (is_whole(wide) && !is_same_project(wide, narrow)) return false;
  return std::ranges::all_of(narrow.targets, [&](const std::string& target) {
    return std::ranges::any_of(wide.targets, [&](const std::string& each) {
      return each == target || (each.ends_with('/') && (target + '/').starts_with(each));
    });
  });
}

/// Whether it runs what a project means by its tests, its lint or its build, and nothing else.
bool is_plain(const CheckScope& scope) {
  return scope.task ? is_one_of(*scope.task, "test tests test:unit lint build all typecheck")
                    : scope.variant.empty();
}

bool runs_everything(const CheckScope& scope) {
  const std::string task = scope.task.value_or("");
  return task.ends_with("ci") || task.ends_with(":all") || task.ends_with("-all");
}

/// Empty unless it is a tool whose every check compiles the code first.
std::string_view compiler_of(const CheckScope& scope) {
  const std::string_view program = std::string_view(scope.tool).substr(0, scope.tool.find(' '));
  return is_one_of(program, "go cargo") ? program : "";
}

bool compiles_for_tests(const CheckScope& scope) {
  return !compiler_of(scope).empty() && (scope.kind == CheckKind::build || scope.tool == "go vet");
}

/// Whether `wide` compiles all the code that `narrow` does, whichever tests they choose.
bool compiles_code_of(const CheckScope& wide, const CheckScope& narrow) {
  return !compiler_of(wide).empty() && compiler_of(wide) == compiler_of(narrow) &&
         (wide.tool == narrow.tool || wide.tool.ends_with(" test")) && reaches(wide, narrow) &&
         has_all(wide.variant, narrow.variant);
}

bool has_line(const Check& check, LineKind kind) {
  const std::string error = check.error.value_or("");
  return std::ranges::count(lines_of(error), kind, kind_of_line) > 0;
}

/// Whether the code that did not compile for `earlier` has done so for `pass`.
bool mends_compilation(const CheckScope& pass, const Check& earlier) {
  const CheckScope& scope = earlier.scopes.front();
  return earlier.scopes.size() == 1 && scope.kind != CheckKind::lint &&
         compiles_code_of(pass, scope) && has_line(earlier, LineKind::diagnostic) &&
         !has_line(earlier, LineKind::failed_test);
}

/// For a task of the project and a tool that it may run, either way round.
bool covers_through_task(const CheckScope& wide, const CheckScope& narrow) {
  if (!is_whole(wide) || !is_same_project(wide, narrow)) return false;
  if (wide.task == "ci") return true;
  if (wide.kind == CheckKind::test && compiles_for_tests(narrow)) return wide.task.has_value();
  if (wide.kind != narrow.kind || wide.kind == CheckKind::script) return false;
  if (runs_everything(wide)) return true;
  if (wide.task == "lint") return true;
  return (is_plain(wide) || !wide.task) && is_plain(narrow) &&
         (wide.task || wide.kind != CheckKind::lint);
}

/// Whether a runner that is given `filter` runs the test that `text` names.
bool selects(std::string_view filter, std::string_view text) {
  if (filter.starts_with('^')) filter.remove_prefix(1);
  const bool is_exact = filter.ends_with('$') || filter.starts_with("::");
  if (filter.ends_with('$')) filter.remove_suffix(1);
  if (filter.empty() || text.starts_with("not ")) return false;
  return is_exact ? holds_word(text, filter) : text.find(filter) != std::string_view::npos;
}

bool has_filters_of(const CheckScope& wide, const CheckScope& narrow) {
  if (wide.filters.empty()) return true;
  const bool takes_patterns = is_one_of(wide.tool, "pytest jest vitest") || wide.tool == "go test";
  return !narrow.filters.empty() && std::ranges::all_of(narrow.filters, [&](const auto& each) {
    return std::ranges::any_of(wide.filters, [&](const std::string& filter) {
      return filter == each || (takes_patterns && selects(filter, each));
    });
  });
}

/// The count in the last line of an excerpt that failure_lines has cut.
std::int64_t lines_left_out(std::string_view excerpt) {
  constexpr std::string_view end = " more of this kind]";
  if (!excerpt.ends_with(end)) return 0;
  excerpt.remove_suffix(end.size());
  return parse_count(excerpt.substr(excerpt.rfind('[') + 1)).value_or(0);
}

/// Whether `pass` has run by name each of the tests that have failed in `earlier`.
bool reruns_failed_tests(const CheckScope& pass, const Check& earlier) {
  if (pass.kind != CheckKind::test || pass.folder != earlier.scopes.front().folder) return false;
  std::vector<std::string> names = pass.filters;
  for (const std::string& target : pass.targets) {
    if (pass.filters.empty() && target.starts_with(pass.folder) && target.ends_with('/') &&
        target.size() > pass.folder.size() + 2)
      names.push_back(
          target.substr(pass.folder.size() + 1, target.size() - pass.folder.size() - 2));
  }
  const std::string error = earlier.error.value_or("");
  std::vector<std::string_view> tests = lines_of(error);
  std::erase_if(tests, [](auto line) { return kind_of_line(line) != LineKind::failed_test; });
  const auto is_named = [&](std::string_view test) {
    return std::ranges::any_of(names, [&](const auto& it) { return selects(it, test); });
  };
  // The tests that the excerpt leaves out need names too.
  const std::int64_t left_out = lines_left_out(error);
  return pass.limits.empty() && !tests.empty() &&
         (left_out == 0 || std::ssize(names) >= std::ssize(tests) + left_out) &&
         std::ranges::all_of(tests, is_named);
}

}  // namespace

bool covers(const CheckScope& wide, const CheckScope& narrow) {
  if (wide.task != narrow.task) return covers_through_task(wide, narrow);
  if (wide.kind == CheckKind::test && compiles_for_tests(narrow))
    return compiles_code_of(wide, narrow);
  const bool is_projects_own = wide.task || wide.tool.starts_with('/');
  return wide.tool == narrow.tool && wide.kind == narrow.kind &&
         (!is_projects_own || wide.folder == narrow.folder) && reaches(wide, narrow) &&
         has_all(wide.variant, narrow.variant) && has_all(narrow.limits, wide.limits) &&
         has_filters_of(wide, narrow);
}

void add_check(std::vector<Check>& checks, Check run) {
  const auto still_fails = [&run](const Check& earlier) {
    return earlier.failed == true && earlier.edits == 0 && earlier.scopes == run.scopes;
  };
  if (!run.failed && std::ranges::any_of(checks, still_fails)) return;
  std::erase_if(checks, [&run](const Check& earlier) {
    const CheckScope& scope = run.scopes.front();
    return run.failed == false &&
           (reruns_failed_tests(scope, earlier) || mends_compilation(scope, earlier));
  });
  const auto is_outdated = [&run](const CheckScope& earlier) {
    return std::ranges::any_of(run.scopes, [&](const CheckScope& scope) {
      // A run without a verdict says nothing of a narrower one.
      return covers(scope, earlier) && (run.failed || covers(earlier, scope));
    });
  };
  for (Check& earlier : checks) std::erase_if(earlier.scopes, is_outdated);
  std::erase_if(checks, [](const Check& each) { return each.scopes.empty(); });
  checks.push_back(std::move(run));
}

}  // namespace reprise
