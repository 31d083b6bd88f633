// The event loop: one thread, any number of connections.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "proto/framing.hpp"
#include "proto/unique_fd.hpp"

namespace reprise {

struct Response {
  std::optional<std::string> reply;
  bool stop = false;  ///< Stop serving once the reply is written.
};

using Responder = std::function<Response(const Frame&)>;

/// Serves this user's connections until SIGTERM, SIGINT, or a response that says to stop.
void serve(UniqueFd listening, const Responder& respond);

}  // namespace reprise
