// Judges the checks of a command line by its output as well as its exit status. A wrong verdict is
// worse than none, so each needs evidence.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "daemon/tracker/script.hpp"

namespace reprise {

struct CommandOutcome {
  std::optional<bool> failed;
  std::optional<std::int64_t> exit;
  std::optional<std::string_view> output;  ///< Unset if it is not known.
};

struct Verdicts {
  std::vector<Check> checks;  ///< Those that have run, in their order.
  /// Passes of scripts that may be no checks. They count only against an earlier failure.
  std::vector<Check> doubtful;
  /// The command has failed, and that is neither a check's verdict, nor a slip, nor an answer.
  bool is_other_failure = false;
};

Verdicts judge(const Script& script, const CommandOutcome& outcome);

}  // namespace reprise
