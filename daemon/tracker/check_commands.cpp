#include "daemon/tracker/check_commands.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"

namespace reprise {
namespace {

struct Tools {
  CheckKind kind;
  std::string_view names;  ///< A program, or one and its subcommand with a colon between them.
};

constexpr auto tools = std::to_array<Tools>({
    {CheckKind::test,
     "pytest py.test unittest tox nox jest vitest vitest:run mocha ava playwright:test node:--test "
     "bun:test deno:test go:test gotestsum cargo:test cargo:nextest ctest rspec rails:test phpunit "
     "bats dotnet:test swift:test mix:test zig:test flutter:test dart:test bazel:test busted"},
    {CheckKind::build,
     "go:build cargo:build cargo:check cmake:--build gcc g++ cc c++ clang clang++ javac rustc "
     "dotnet:build swift:build zig:build mix:compile bazel:build vite:build next:build py_compile "
     "xcodebuild"},
    {CheckKind::lint,
     "go:vet golangci-lint:run staticcheck cargo:clippy eslint oxlint biome:check biome:lint "
     "biome:ci stylelint ruff ruff:check flake8 pylint rubocop shellcheck clang-tidy luacheck "
     "actionlint hadolint yamllint markdownlint pre-commit:run deno:lint swiftlint"},
    {CheckKind::types, "tsc vue-tsc mypy pyright ty:check deno:check svelte-check"},
});

constexpr auto task_words = std::to_array<Tools>({
    {CheckKind::types, "typecheck typechecks types tsc mypy"},
    {CheckKind::lint, "lint vet clippy eslint tidy"},
    {CheckKind::test, "test tests spec specs e2e pytest unittest jest vitest smoke"},
    {CheckKind::build, "build compile all"},
    {CheckKind::script, "check checks verify validate ci"},
});

constexpr std::string_view task_runners =
    "make gmake ninja just task mise npm pnpm yarn bun rake nx turbo gradle gradlew mvn mvnw "
    "composer sbt";
constexpr std::string_view formatters = "prettier black rustfmt clang-format isort";
constexpr std::string_view interpreters = "sh bash zsh dash python python3 node ruby perl tsx";
constexpr std::string_view filter_options =
    "-run -k -t -m -R -g -p --filter --grep --package --testNamePattern --test-name-pattern";
/// These leave tests out. Only the first list's take a value.
constexpr std::string_view skipping_options =
    "-skip --skip --deselect --ignore --exclude --exclude-regex -E --testPathIgnorePatterns";
constexpr std::string_view narrowing_options = "-short --lib --doc --bins --onlyChanged --changed";
constexpr std::string_view variant_options = "-tags --tags --features --build-tags --target";
constexpr std::string_view folder_options = "-C --directory --prefix --cwd --dir --test-dir";
/// Other options whose value is the next word, which is then no target.
constexpr std::string_view value_options =
    "-o -c -j -n -f -timeout --timeout -count -parallel --config --project --reporter --maxfail "
    "-coverprofile -bench -benchtime --tb --format --max-warnings -ldflags --parallel";

/// By the words of a task's or a script's name, such as "test:unit" or "run_checks.sh".
std::optional<CheckKind> kind_by_name(std::string_view name) {
  std::string words = ascii_lower(name);
  if (words.starts_with("type-check")) return CheckKind::types;
  std::ranges::replace_if(words, [](unsigned char it) { return std::isalnum(it) == 0; }, ' ');
  if (is_one_of("watch", words) || is_one_of("install", words)) return std::nullopt;
  for (const Tools& each : task_words) {
    for (std::string_view rest = words; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      if (!word.empty() && is_one_of(word, each.names)) return each.kind;
      rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    }
  }
  return std::nullopt;
}

std::string normal(const std::filesystem::path& path) {
  std::string text = path.lexically_normal();
  if (text.size() > 1 && text.ends_with('/')) text.pop_back();
  return text;
}

/// Sorts a command's arguments into `scope`, and returns those that are no options.
CommandWords read_options(std::span<const std::string> words, const Folders& folders,
                          CheckScope& scope) {
  CommandWords operands;
  scope.folder = normal(folders.working);
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string name = words[at].substr(0, words[at].find('='));
    if (!name.starts_with('-')) {
      if (name == words[at]) operands.push_back(name);
      continue;
    }
    const bool takes_value =
        std::ranges::any_of(std::array{filter_options, skipping_options, variant_options,
                                       folder_options, value_options},
                            [&](std::string_view options) { return is_one_of(name, options); });
    std::string value = words[at].substr(std::min(words[at].size(), name.size() + 1));
    if (takes_value && name == words[at] && at + 1 < words.size()) value = words[++at];
    if (is_one_of(name, folder_options)) scope.folder = normal(resolved(folders, value));
    if (is_one_of(name, variant_options)) scope.variant.push_back(value);
    if (is_one_of(name, skipping_options) || is_one_of(name, narrowing_options))
      scope.limits.push_back(name + value);
    if (!is_one_of(name, filter_options)) continue;
    std::ranges::replace(value, '|', '\n');
    for (std::string_view rest = value; !rest.empty();) scope.filters.emplace_back(take_line(rest));
  }
  return operands;
}

void add_targets(const CommandWords& operands, CheckScope& scope) {
  const bool is_go = scope.tool.starts_with("go");
  for (std::string operand : operands) {
    if (const std::size_t at = operand.find("::"); at != std::string::npos) {
      scope.filters.push_back(operand.substr(at));
      operand.resize(at);
    }
    const bool is_tree = operand.ends_with("...");
    if (is_tree) operand.resize(operand.size() - 3);
    scope.targets.push_back(normal(std::filesystem::path(scope.folder) / operand) +
                            (is_tree || !is_go ? "/" : ""));
  }
  if (operands.empty()) scope.targets = {scope.folder + (scope.tool.starts_with("go ") ? "" : "/")};
}

std::optional<CheckScope> known_tool(const Step& step) {
  const std::string program = step.program();
  const std::string pair = program + ':' + (step.words.size() > 1 ? step.words[1] : "");
  const bool only_checks_format =
      std::ranges::count(step.words, "--check") > 0 &&
      (is_one_of(program, formatters) || pair.ends_with(":fmt") || pair.ends_with(":format"));
  if (pair == "ruff:format" && !only_checks_format) return std::nullopt;
  for (const Tools& each : tools) {
    const bool has_subcommand = is_one_of(pair, each.names);
    const bool lints_format = only_checks_format && each.kind == CheckKind::lint;
    if (!has_subcommand && !is_one_of(program, each.names) && !lints_format) continue;
    const bool names_tool = has_subcommand && !is_one_of(program, each.names);
    CheckScope scope{.kind = each.kind,
                     .tool = names_tool ? program + ' ' + step.words[1] : program};
    CommandWords arguments(step.words.begin() + (has_subcommand ? 2 : 1), step.words.end());
    // These compile the tests, and run none.
    if (each.kind == CheckKind::test &&
        std::erase(arguments, program == "go" ? "-c" : "--no-run") > 0)
      scope.kind = CheckKind::build;
    add_targets(read_options(arguments, step.folders, scope), scope);
    return scope;
  }
  return std::nullopt;
}

std::optional<CheckScope> task_of(const Step& step) {
  const std::string program = step.program();
  if (!is_one_of(program, task_runners)) return std::nullopt;
  CheckScope scope;
  CommandWords names = read_options(std::span(step.words).subspan(1), step.folders, scope);
  if (!names.empty() && is_one_of(names.front(), "run run-script r")) {
    names.erase(names.begin());
  } else if (!names.empty() && is_one_of(names.front(), "ci add remove install")) {
    if (is_one_of(program, "npm pnpm yarn bun")) return std::nullopt;
  }
  std::erase(names, "clean");
  if (names.empty() && is_one_of(program, "make gmake ninja") &&
      std::ranges::count(step.words, "clean") == 0)
    names = {"all"};
  const auto kind = names.empty() ? std::nullopt : kind_by_name(names.front());
  if (!kind) return std::nullopt;
  scope.kind = *kind;
  scope.task = names.front();
  scope.filters.insert(scope.filters.end(), names.begin() + 1, names.end());
  scope.targets = {scope.folder + '/'};
  return scope;
}

std::optional<CheckCommand> projects_script(const Step& step) {
  std::span<const std::string> words = step.words;
  const bool is_interpreted = is_one_of(step.program(), interpreters) && words.size() > 1;
  if (is_interpreted) words = words.subspan(1);
  const std::string& path = words.front();
  if (path.starts_with('-') || path.starts_with("/usr/") || path.starts_with("/bin/") ||
      (!is_interpreted && path.find('/') == std::string::npos))
    return std::nullopt;
  CheckScope scope{.tool = normal(resolved(step.folders, path))};
  CommandWords operands = read_options(words.subspan(1), step.folders, scope);
  std::optional<CheckKind> kind = kind_by_name(std::filesystem::path(path).filename().native());
  if (path.find(".ci/") != std::string::npos) kind = CheckKind::script;
  if (!kind && !operands.empty() && operands.front().find_first_of("/. ") == std::string::npos) {
    kind = kind_by_name(operands.front());
    scope.tool += ' ' + operands.front();
    operands.erase(operands.begin());
  }
  // Such as a program that was built into /tmp, to be tried out.
  const bool is_elsewhere =
      path.starts_with('/') && !is_interpreted && !path.starts_with(scope.folder + '/');
  scope.kind = kind.value_or(CheckKind::script);
  std::ranges::move(operands, std::back_inserter(scope.filters));
  scope.targets = {scope.folder + '/'};
  return CheckCommand{std::move(scope), !kind || is_elsewhere};
}

}  // namespace

std::optional<CheckCommand> check_run_by(const Step& step) {
  const auto only_asks = [](const std::string& word) {
    return is_one_of(word,
                     "--help -h --version -list --list --listTests --collect-only --dry-run "
                     "--watch --showConfig");
  };
  if (std::ranges::any_of(step.words, only_asks)) return std::nullopt;
  if (std::optional<CheckScope> scope = known_tool(step)) return CheckCommand{std::move(*scope)};
  if (std::optional<CheckScope> scope = task_of(step)) return CheckCommand{std::move(*scope)};
  return projects_script(step);
}

}  // namespace reprise
