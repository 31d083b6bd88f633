#pragma once

#include <optional>
#include <string>
#include <vector>

namespace reprise {

/// What the server is to do about one frame.
struct Response {
  std::optional<std::string> reply;
  std::vector<std::string> notifications;  ///< For every subscriber.
  bool subscribe = false;                  ///< The caller is one from now on.
  bool stop = false;                       ///< Stop serving once the reply is written.
};

}  // namespace reprise
