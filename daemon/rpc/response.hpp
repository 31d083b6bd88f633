#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/codec.hpp"
#include "proto/daemon_methods.hpp"

namespace reprise {

/// What the server is to do about one frame.
struct Response {
  std::optional<std::string> reply;
  std::vector<Event> events;  ///< For every subscriber.
  bool subscribe = false;     ///< The caller is one from now on.
  bool stop = false;          ///< Stop serving once the reply is written.
};

inline std::string notification_of(const Event& event) {
  return serialize_json(
      json::object{{"jsonrpc", "2.0"}, {"method", "event"}, {"params", encode(event)}});
}

}  // namespace reprise
