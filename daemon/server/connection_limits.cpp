#include "daemon/server/connection_limits.hpp"

#include <algorithm>
#include <utility>

#include "base/os/process.hpp"
#include "proto/framing.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_bytes_held = 3 * max_message_size;

/// A client that has just connected may not have had the core to write its request.
constexpr std::chrono::milliseconds least_quiet{100};

/// Without descriptors to spare, the daemon would answer but could read no skill.
std::size_t most_connections() {
  constexpr std::size_t ample = 1024;
  constexpr std::size_t spare = 32;
  return std::max(descriptor_limit(ample + spare), spare + 1) - spare;
}

}  // namespace

ConnectionLimits::Slot::Slot(ConnectionLimits& limits, std::function<void()> hang_up)
    : limits_(limits),
      hang_up_(std::move(hang_up)),
      position_(limits.slots_.insert(limits.slots_.end(), this)) {}

void ConnectionLimits::Slot::holds(std::size_t bytes) {
  std::list<Slot*>& slots = limits_.slots_;
  if (position_ == slots.end()) return;
  slots.splice(slots.end(), slots, position_);
  active_ = std::chrono::steady_clock::now();
  limits_.bytes_ += bytes - std::exchange(bytes_, bytes);

  for (auto other = slots.begin(); limits_.bytes_ > most_bytes_held && other != position_;) {
    Slot& quiet = **other++;
    if (quiet.bytes_ > 0) quiet.give_way();
  }
}

void ConnectionLimits::Slot::leave() {
  if (position_ == limits_.slots_.end()) return;
  limits_.slots_.erase(std::exchange(position_, limits_.slots_.end()));
  limits_.bytes_ -= bytes_;
}

void ConnectionLimits::Slot::give_way() {
  leave();
  hang_up_();
}

bool ConnectionLimits::make_room() {
  for (const std::size_t most = most_connections(); slots_.size() >= most;) {
    if (std::chrono::steady_clock::now() - slots_.front()->active_ < least_quiet) return false;
    slots_.front()->give_way();
  }
  return true;
}

}  // namespace reprise
