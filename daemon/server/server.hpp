// The event loop: one thread, many connections, and one alarm.
#pragma once

#include <chrono>
#include <functional>

#include "daemon/rpc/response.hpp"
#include "proto/framing.hpp"
#include "proto/os/unique_fd.hpp"

namespace reprise {

struct Callbacks {
  std::function<Response(const Frame&)> respond;
  /// Runs before the first request, and again after each pause that it returns.
  std::function<std::chrono::milliseconds()> maintain;
};

/// Serves this user's connections until SIGTERM, SIGINT, or a response that says to stop. Hold
/// those signals first: they are then released only in here, so that every stop is a clean one.
void serve(UniqueFd listening, const Callbacks& callbacks);

}  // namespace reprise
