// What a command line is going to do: the checks that it runs, and the files that it touches.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe.hpp>

#include "daemon/session/check.hpp"
#include "daemon/tracker/named_files.hpp"

namespace reprise {

/// How much of a check's output the command line lets through.
enum class Shown : std::uint8_t {
  all,
  end,
  start,
  unusual,   ///< All but the lines that a pattern matches, and failures are not among those.
  verdicts,  ///< The lines that a pattern matches, and failures are among them.
  some,
  nothing,
};
BOOST_DESCRIBE_ENUM(Shown, all, end, start, unusual, verdicts, some, nothing)

struct PlannedCheck {
  std::string command;  ///< Masked.
  CheckScope scope;
  bool is_doubtful = false;  ///< As in CheckCommand.
  Shown shown = Shown::all;
  std::int64_t lines = 0;  ///< Of the `start` or the `end`.
  bool is_certain = true;  ///< These two are as in Step.
  bool decides_exit = false;
  bool gates_next = false;       ///< The next check runs only if this one passes.
  std::int64_t later_edits = 0;  ///< At least so many files are changed after it.
  /// The command line prints this check's exit status, after these words.
  std::optional<std::string> status_label;
};
BOOST_DESCRIBE_STRUCT(PlannedCheck, (),
                      (command, scope, is_doubtful, shown, lines, is_certain, decides_exit,
                       gates_next, later_edits, status_label))

struct Script {
  std::vector<PlannedCheck> checks;
  std::vector<std::string> edits;
  std::vector<std::string> reads;
  bool commits = false;
  bool amends = false;
  bool changes_repository = false;  ///< With `git`.
  bool only_looks = false;          ///< If it fails, that is an answer, as with a search.
  bool has_other_work = false;      ///< A step that is no check may be why it fails.
};
BOOST_DESCRIBE_STRUCT(Script, (),
                      (checks, edits, reads, commits, amends, changes_repository, only_looks,
                       has_other_work))

Script script_of(std::string_view command, const Folders& folders);

}  // namespace reprise
