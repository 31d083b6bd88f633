#include "daemon/session/check.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/text/lists.hpp"

namespace reprise {
namespace {

bool has_all(const std::vector<std::string>& list, const std::vector<std::string>& wanted) {
  return std::ranges::all_of(wanted,
                             [&](const auto& it) { return std::ranges::count(list, it) > 0; });
}

bool is_whole(const CheckScope& scope) {
  return scope.filters.empty() && scope.targets == std::vector{scope.folder + '/'};
}

bool reaches(const CheckScope& wide, const CheckScope& narrow) {
  // Below another folder there may be another project, unless the command names the place.
  if (wide.folder != narrow.folder && is_whole(wide)) return false;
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
  return task == "ci" || task.ends_with("ci") || task.ends_with(":all") || task.ends_with("-all");
}

/// In these languages, running the tests compiles the code first.
bool compiles_for_tests(const CheckScope& scope) {
  return is_one_of(std::string_view(scope.tool).substr(0, scope.tool.find(' ')), "go cargo") &&
         (scope.kind == CheckKind::build || scope.tool == "go vet");
}

/// For a task of the project and a tool that it may run, either way round.
bool covers_through_task(const CheckScope& wide, const CheckScope& narrow) {
  if (!is_whole(wide) || wide.folder != narrow.folder) return false;
  if (wide.task == "ci") return true;
  if (wide.kind == CheckKind::test && compiles_for_tests(narrow)) return wide.task.has_value();
  if (wide.kind != narrow.kind || wide.kind == CheckKind::script) return false;
  if (runs_everything(wide)) return true;
  if (wide.task == "lint") return true;
  return (is_plain(wide) || !wide.task) && is_plain(narrow) &&
         (wide.task || wide.kind != CheckKind::lint);
}

}  // namespace

bool covers(const CheckScope& wide, const CheckScope& narrow) {
  if (wide.task != narrow.task) return covers_through_task(wide, narrow);
  if (wide.kind == CheckKind::test && compiles_for_tests(narrow)) {
    return wide.tool.starts_with(narrow.tool.substr(0, narrow.tool.find(' ') + 1)) &&
           reaches(wide, narrow) && has_all(wide.variant, narrow.variant);
  }
  const bool is_projects_own = wide.task || wide.tool.starts_with('/');
  return wide.tool == narrow.tool && (!is_projects_own || wide.folder == narrow.folder) &&
         reaches(wide, narrow) && has_all(wide.variant, narrow.variant) &&
         (wide.filters.empty() ||
          (!narrow.filters.empty() && has_all(wide.filters, narrow.filters)));
}

void add_check(std::vector<Check>& checks, Check run) {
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
