#include "daemon/server/crowd.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "proto/framing.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_bytes_held = 3 * max_message_size;

/// A client that has just connected may not have had the core to write its request.
constexpr std::chrono::milliseconds least_quiet{100};

/// Without descriptors to spare, the daemon would answer but could read no skill.
std::size_t most_connections() {
  constexpr rlim_t ample = 1024;
  constexpr rlim_t spare = 32;
  rlimit descriptors{.rlim_cur = ample};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  return std::clamp(descriptors.rlim_cur, spare + 1, spare + ample) - spare;
}

}  // namespace

Crowd::Place::Place(Crowd& crowd, std::function<void()> hang_up)
    : crowd_(crowd),
      hang_up_(std::move(hang_up)),
      position_(crowd.places_.insert(crowd.places_.end(), this)) {}

void Crowd::Place::holds(std::size_t bytes) {
  std::list<Place*>& places = crowd_.places_;
  if (position_ == places.end()) return;
  places.splice(places.end(), places, position_);
  active_ = std::chrono::steady_clock::now();
  crowd_.bytes_ += bytes - std::exchange(bytes_, bytes);

  for (auto other = places.begin(); crowd_.bytes_ > most_bytes_held && other != position_;) {
    Place& quiet = **other++;
    if (quiet.bytes_ > 0) quiet.give_way();
  }
}

void Crowd::Place::leave() {
  if (position_ == crowd_.places_.end()) return;
  crowd_.places_.erase(std::exchange(position_, crowd_.places_.end()));
  crowd_.bytes_ -= bytes_;
}

void Crowd::Place::give_way() {
  leave();
  hang_up_();
}

bool Crowd::make_room() {
  for (const std::size_t most = most_connections(); places_.size() >= most;) {
    if (std::chrono::steady_clock::now() - places_.front()->active_ < least_quiet) return false;
    places_.front()->give_way();
  }
  return true;
}

}  // namespace reprise
