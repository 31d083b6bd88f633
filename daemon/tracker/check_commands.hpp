// Which commands are checks, and what each looks at.
#pragma once

#include <optional>

#include "base/text/steps.hpp"
#include "daemon/session/check.hpp"

namespace reprise {

struct CheckCommand {
  CheckScope scope;
  /// It is a script of the project whose name does not say that it checks anything.
  bool is_doubtful = false;
};

std::optional<CheckCommand> check_run_by(const Step& step);

}  // namespace reprise
