// Catalogs for the directories in use, rebuilt when a file that they came from changes.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "config/settings.hpp"
#include "daemon/skills/catalog.hpp"
#include "daemon/skills/roots.hpp"
#include "proto/os/watch.hpp"

namespace reprise {

class SkillLibrary {
 public:
  explicit SkillLibrary(WatchFactory make_watch) : make_watch_(std::move(make_watch)) {}

  std::shared_ptr<const Catalog> catalog(const Viewpoint& viewpoint, const SkillSettings& settings);

  /// Makes the next catalog for `directory` come from the disk. A watch misses what another machine
  /// writes to a network file system.
  void distrust(const std::string& directory);

 private:
  static constexpr std::size_t most_views = 16;  ///< Each takes 600 KB with 200 skills.

  /// Shared by every directory that has this root, and dropped with the last of them.
  struct WatchedScan {
    std::unique_ptr<Watch> watch;
    Scan scan;
    bool distrusted = false;

    [[nodiscard]] bool stale() const { return distrusted || watch->stale(); }
  };

  struct View {
    Viewpoint viewpoint;
    SkillSettings settings;
    std::unique_ptr<Watch> watch;  ///< Over what decides which roots there are.
    std::vector<std::shared_ptr<WatchedScan>> scans;
    std::shared_ptr<const Catalog> catalog;

    [[nodiscard]] bool stale() const;
  };

  View build_view(const Viewpoint& viewpoint, const SkillSettings& settings);
  std::shared_ptr<WatchedScan> scan_of(const Root& root);

  WatchFactory make_watch_;
  std::list<View> views_;  ///< Most recently used first.
  std::map<std::pair<fs::path, bool>, std::weak_ptr<WatchedScan>> scans_;
};

}  // namespace reprise
