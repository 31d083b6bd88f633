// The event loop: one thread, any number of connections.
#pragma once

#include <functional>

#include "daemon/rpc/response.hpp"
#include "proto/framing.hpp"
#include "proto/unique_fd.hpp"

namespace reprise {

using Responder = std::function<Response(const Frame&)>;

/// Serves this user's connections until SIGTERM, SIGINT, or a response that says to stop.
void serve(UniqueFd listening, const Responder& respond);

}  // namespace reprise
