// Keeps the connections within the daemon's descriptors and memory. When either runs short, the
// connection that has been quiet for longest gives way, so a client that stalls hurts only itself.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <list>

namespace reprise {

class ConnectionLimits {
 public:
  /// One connection's share. It must not outlive the limits.
  class Slot {
   public:
    Slot(ConnectionLimits& limits, std::function<void()> hang_up);
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    Slot(Slot&&) = delete;
    Slot& operator=(Slot&&) = delete;
    ~Slot() { leave(); }

    /// The connection has made progress, and now holds `bytes` of a message or a reply.
    void holds(std::size_t bytes);

   private:
    friend class ConnectionLimits;

    void leave();
    void give_way();

    ConnectionLimits& limits_;
    std::function<void()> hang_up_;
    std::list<Slot*>::iterator position_;  ///< The end, once it has left.
    std::chrono::steady_clock::time_point active_ = std::chrono::steady_clock::now();
    std::size_t bytes_ = 0;
  };

  /// Whether one more connection fits, after hanging up on a quiet one if need be.
  bool make_room();

 private:
  std::list<Slot*> slots_;  ///< The quietest first.
  std::size_t bytes_ = 0;
};

}  // namespace reprise
