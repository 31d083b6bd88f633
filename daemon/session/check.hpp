// A run of tests, a build, a linter, a type checker or a project's own script, and its verdict.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe.hpp>

namespace reprise {

enum class CheckKind : std::uint8_t { test, build, lint, types, script };
BOOST_DESCRIBE_ENUM(CheckKind, test, build, lint, types, script)

/// What a check looks at, however its command is spelt.
struct CheckScope {
  CheckKind kind = CheckKind::script;
  std::string tool;                 ///< Such as "go test", or a script's path. Empty for a task.
  std::optional<std::string> task;  ///< Its name in make, npm or their like.
  std::string folder;
  /// Absolute paths. One that ends in a slash stands for all that is below it too.
  std::vector<std::string> targets;
  std::vector<std::string> filters;  ///< Arguments that choose among the targets' tests.
  std::vector<std::string> limits;   ///< Arguments that leave some of those out.
  std::vector<std::string> variant;  ///< Arguments that add to what is checked, such as tags.
  bool operator==(const CheckScope&) const = default;
};
BOOST_DESCRIBE_STRUCT(CheckScope, (), (kind, tool, task, folder, targets, filters, limits, variant))

/// Whether a run of `wide` checks all that a run of `narrow` does.
bool covers(const CheckScope& wide, const CheckScope& narrow);

struct Check {
  std::string command;  ///< Masked.
  /// Several if one command ran them all, and it cannot be told which has failed.
  std::vector<CheckScope> scopes;
  std::optional<bool> failed;  ///< Unset if that cannot be told.
  std::optional<std::int64_t> exit;
  std::optional<std::string> error;
  std::optional<std::string> id;  ///< Of its tool call.
  std::int64_t edits = 0;         ///< How many files have been edited since.
  bool operator==(const Check&) const = default;
};
BOOST_DESCRIBE_STRUCT(Check, (), (command, scopes, failed, exit, error, id, edits))

/// Adds `run` as the latest, in place of the earlier runs that it makes out of date.
void add_check(std::vector<Check>& checks, Check run);

}  // namespace reprise
