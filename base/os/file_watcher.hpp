// Makes watches. On Linux they use inotify, whose descriptor is not in the event loop: events wait
// in the kernel until a request needs them, so an idle daemon is never woken. Elsewhere they
// compare what `stat` says, since a file event of macOS can come after the request that needs it.
#pragma once

#include <memory>

#include "base/os/watch.hpp"

namespace reprise {

/// A handle: its copies and its watches share their state, and may be on different threads.
class FileWatcher {
 public:
  /// If inotify is used up, every watch is always stale, which is slower but still right.
  FileWatcher();

  [[nodiscard]] std::unique_ptr<Watch> make_watch() const;

  /// Marks the watches that the events so far touch.
  void read_events() const;

 private:
  class InotifyWatch;
  struct Registry;

  std::shared_ptr<Registry> registry_;  ///< Null where there is no inotify.
};

}  // namespace reprise
