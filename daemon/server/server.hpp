// The event loop: one thread, many connections, and one alarm.
#pragma once

#include <chrono>
#include <functional>

#include "daemon/rpc/response.hpp"
#include "proto/framing.hpp"
#include "proto/unique_fd.hpp"

namespace reprise {

struct Duties {
  std::function<Response(const Frame&)> respond;
  /// Runs before the first request, and again after each pause that it returns.
  std::function<std::chrono::milliseconds()> keep_house;
};

/// From now on SIGTERM and SIGINT wait, except while `serve` runs. So every stop is a clean one.
void hold_stop_signals();

/// Serves this user's connections until SIGTERM, SIGINT, or a response that says to stop.
void serve(UniqueFd listening, const Duties& duties);

}  // namespace reprise
