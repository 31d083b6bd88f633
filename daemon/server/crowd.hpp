// Keeps the connections within the daemon's descriptors and memory. When either runs short, the
// connection that has been quiet for longest gives way, so a client that stalls hurts only itself.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <list>

namespace reprise {

class Crowd {
 public:
  /// One connection's place. It must not outlive the crowd.
  class Place {
   public:
    Place(Crowd& crowd, std::function<void()> hang_up);
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    Place(Place&&) = delete;
    Place& operator=(Place&&) = delete;
    ~Place() { leave(); }

    /// The connection has made progress, and now holds `bytes` of a message or a reply.
    void holds(std::size_t bytes);

   private:
    friend class Crowd;

    void leave();
    void give_way();

    Crowd& crowd_;
    std::function<void()> hang_up_;
    std::list<Place*>::iterator position_;  ///< The end, once it has left.
    std::chrono::steady_clock::time_point active_ = std::chrono::steady_clock::now();
    std::size_t bytes_ = 0;
  };

  /// Whether one more connection fits, after hanging up on a quiet one if need be.
  bool make_room();

 private:
  std::list<Place*> places_;  ///< The quietest first.
  std::size_t bytes_ = 0;
};

}  // namespace reprise
