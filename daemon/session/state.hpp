#pragma once

#include <string>
#include <vector>

#include "daemon/session/context.hpp"
#include "daemon/session/session.hpp"
#include "daemon/session/work.hpp"

namespace reprise {

/// All that is known of one session.
struct SessionState {
  Session session;
  Work work;
  Context context;
};

/// What a transition returns. It does no I/O: daemon/replay loads its input and stores this.
struct Outcome {
  SessionState state;
  std::vector<Omission> omitted;     ///< What its plan left out.
  std::vector<std::string> missing;  ///< What the context should have held, and did not.
};

}  // namespace reprise
