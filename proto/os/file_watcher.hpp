// Watches by inotify. Its descriptor is not in the event loop: events wait in the kernel until a
// request needs them, so an idle daemon is never woken.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "proto/os/unique_fd.hpp"
#include "proto/os/watch.hpp"

namespace reprise {

class FileWatcher {
 public:
  /// Without inotify every watch is always stale, which is slower but still right.
  FileWatcher();

  /// The watch must not outlive this object.
  std::unique_ptr<Watch> make_watch();

  /// Marks the watches that the events so far touch.
  void read_events();

 private:
  class InotifyWatch;

  /// The watches on one inode, by the entry that they care about. An empty name is any.
  using Interests = std::map<std::string, std::set<InotifyWatch*>, std::less<>>;

  /// An empty `name` is the inode itself, which concerns every watch on it.
  static void touch(const Interests& interests, std::string_view name);

  UniqueFd inotify_;
  std::map<int, Interests> interests_;  ///< By watch descriptor.
};

}  // namespace reprise
