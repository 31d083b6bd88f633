// The event loop: one thread, many connections, and two alarms.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <vector>

#include "base/os/timer.hpp"
#include "base/os/unique_fd.hpp"
#include "daemon/rpc/response.hpp"
#include "proto/framing.hpp"

namespace reprise {

struct Callbacks {
  /// Null stops the server without a reply.
  std::function<std::unique_ptr<Exchange>(Frame)> receive;
  /// Runs whenever the bell rings, and again and again while it returns true.
  std::function<bool()> catch_up;
  /// Runs before the first request, and again after each pause that it returns.
  std::function<std::chrono::milliseconds()> maintain;
};

/// Serves this user's connections until SIGTERM, SIGINT, or a response that says to stop. Hold
/// those signals first: they are then released only in here, so that every stop is a clean one.
/// `bell` is a timer that any thread starts to have the waiting exchanges looked at.
void serve(std::vector<UniqueFd> listening, std::shared_ptr<Timer> bell,
           const Callbacks& callbacks);

}  // namespace reprise
