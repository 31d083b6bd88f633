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
  std::vector<Notification> events;  ///< For every subscriber.
  bool subscribe = false;            ///< The caller is one from now on.
  bool stop = false;                 ///< Stop serving once the reply is written.
  bool maintain = false;             ///< Maintenance has something to do.
};

/// A frame on its way to its response.
class Exchange {
 public:
  Exchange() = default;
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  Exchange(Exchange&&) = delete;
  Exchange& operator=(Exchange&&) = delete;
  virtual ~Exchange() = default;

  /// Nothing if it has to wait. Call it again once it `may_go_on`.
  virtual std::optional<Response> try_to_respond() = 0;
  [[nodiscard]] virtual bool may_go_on() const = 0;
};

inline std::string notification_of(const Notification& event) {
  return serialize_json(
      json::object{{"jsonrpc", "2.0"}, {"method", "event"}, {"params", encode(event)}});
}

}  // namespace reprise
