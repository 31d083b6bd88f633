// Catalogs for the directories in use. BackgroundJobs bring them up to date when a file has
// changed.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "base/os/watch.hpp"
#include "config/settings.hpp"
#include "daemon/background/jobs.hpp"
#include "daemon/skills/catalog.hpp"
#include "daemon/skills/roots.hpp"

namespace reprise {

enum class Rescan : std::uint8_t {
  if_changed,
  always,  ///< At network folders too, where a watch misses what other machines write.
};

class SkillLibrary {
 public:
  /// `make_watch` is called on other threads.
  SkillLibrary(WatchFactory make_watch, BackgroundJobs& jobs)
      : make_watch_(std::move(make_watch)), jobs_(jobs) {}

  /// It has every change from before the current call. Of a folder that does not answer, it has
  /// what was last known, and a problem.
  std::shared_ptr<const Catalog> catalog(const SearchScope& scope, const SkillSettings& settings,
                                         Rescan rescan);

 private:
  static constexpr std::size_t most_views = 16;  ///< Each takes 600 KB with 200 skills.

  /// What was last read from the disk, and the job that reads it again.
  template <class T>
  struct Reading {
    std::shared_ptr<const T> latest;
    std::shared_ptr<BackgroundJob> next;
    Moment begun;                           ///< When the later of the two was.
    std::optional<std::uint64_t> fresh_at;  ///< `changes()` when `latest` was last found not stale.

    [[nodiscard]] bool trusts_watch(Rescan rescan) const {
      return rescan == Rescan::if_changed || !latest->is_on_network;
    }

    /// As far as that can be told without the disk.
    bool is_fresh(Rescan rescan) {
      if (!trusts_watch(rescan) || !latest->changes()) return false;
      if (fresh_at != latest->changes() && latest->stale()) return false;
      fresh_at = latest->changes();
      return true;
    }
  };

  struct WatchedRoots {
    Roots found;
    std::shared_ptr<Watch> watch;
    bool is_on_network = false;

    [[nodiscard]] bool stale() const { return watch->stale(); }
    [[nodiscard]] std::optional<std::uint64_t> changes() const { return watch->changes(); }
  };

  /// What a catalog is made of.
  struct Sources {
    std::shared_ptr<const WatchedRoots> roots;
    std::vector<std::shared_ptr<const WatchedScan>> scans;  ///< One for each root, or null.
    std::vector<std::string> silent_folders;

    bool operator==(const Sources&) const = default;
  };

  struct View {
    SearchScope scope;
    SkillSettings settings;
    Reading<WatchedRoots> roots;
    /// Each is shared by every view that has its root, and dropped with the last of them.
    std::vector<std::shared_ptr<Reading<WatchedScan>>> scans;
    std::shared_ptr<const WatchedRoots> scanned_roots;  ///< Those that `scans` are of.
    Sources sources;
    std::shared_ptr<const Catalog> catalog;
  };

  std::shared_ptr<View> view_of(const SearchScope& scope, const SkillSettings& settings);
  Sources current_sources(View& view, Rescan rescan);
  void follow_roots(View& view);

  /// False if the call gives up on it. `read` makes the job's work.
  template <class T, class Read>
  bool refresh(Reading<T>& reading, Rescan rescan, const Read& read);

  WatchFactory make_watch_;
  BackgroundJobs& jobs_;
  std::list<std::shared_ptr<View>> views_;  ///< Most recently used first.
  std::map<std::tuple<std::string, bool, std::string>, std::weak_ptr<Reading<WatchedScan>>> scans_;
};

}  // namespace reprise
