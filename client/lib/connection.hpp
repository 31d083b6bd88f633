// One connection to the daemon. No operation outlasts its deadline.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "base/os/clock.hpp"
#include "base/os/unique_fd.hpp"
#include "proto/framing.hpp"

namespace reprise {

/// The daemon did not answer. The call may or may not have taken effect.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class TimedOut : public Unavailable {
 public:
  TimedOut() : Unavailable("the daemon did not answer in time") {}
};

class Connection {
 public:
  /// Nothing if no daemon listens at `socket`. Throws Unavailable if someone else's does.
  static std::optional<Connection> open(const std::filesystem::path& socket, Deadline deadline);

  /// False if the daemon has hung up.
  bool send(std::string_view bytes, Deadline deadline);

  /// The next message, or nothing if the daemon has hung up.
  std::optional<std::string> receive(Deadline deadline);

  /// For a subscriber that needs to know only that something changed: whether anything had arrived,
  /// or nothing if the daemon has hung up. It does not wait.
  std::optional<bool> discard_input();

  /// To wait for input with `poll`.
  [[nodiscard]] int descriptor() const { return socket_.get(); }

 private:
  explicit Connection(UniqueFd socket) : socket_(std::move(socket)) {}

  UniqueFd socket_;
  /// The contract limits requests. A reply, such as a long history, may be larger.
  Framer framer_{16 * max_message_size};
};

}  // namespace reprise
