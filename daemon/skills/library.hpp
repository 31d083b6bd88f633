// Catalogs for the directories in use. Errands bring them up to date when a file has changed.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "config/settings.hpp"
#include "daemon/errands/errands.hpp"
#include "daemon/skills/catalog.hpp"
#include "daemon/skills/roots.hpp"
#include "proto/os/watch.hpp"

namespace reprise {

enum class Look : std::uint8_t {
  watched,
  afresh,  ///< At network folders too, where a watch misses what other machines write.
};

class SkillLibrary {
 public:
  /// `make_watch` is called on other threads.
  SkillLibrary(WatchFactory make_watch, Errands& errands)
      : make_watch_(std::move(make_watch)), errands_(errands) {}

  /// It has every change from before the current call. Of a folder that does not answer, it has
  /// what was last known, and a problem.
  std::shared_ptr<const Catalog> catalog(const Viewpoint& viewpoint, const SkillSettings& settings,
                                         Look look);

 private:
  static constexpr std::size_t most_views = 16;  ///< Each takes 600 KB with 200 skills.

  /// What was last read from the disk, and the errand that reads it again.
  template <class T>
  struct Reading {
    std::shared_ptr<const T> latest;
    std::shared_ptr<Errand> next;
    Moment begun;                           ///< When the later of the two was.
    std::optional<std::uint64_t> fresh_at;  ///< `changes()` when `latest` was last found not stale.

    [[nodiscard]] bool trusts_watch(Look look) const {
      return look == Look::watched || !latest->is_on_network;
    }

    /// As far as that can be told without the disk.
    bool is_fresh(Look look) {
      if (!trusts_watch(look) || !latest->changes()) return false;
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
    Viewpoint viewpoint;
    SkillSettings settings;
    Reading<WatchedRoots> roots;
    /// Each is shared by every view that has its root, and dropped with the last of them.
    std::vector<std::shared_ptr<Reading<WatchedScan>>> scans;
    std::shared_ptr<const WatchedRoots> scanned_roots;  ///< Those that `scans` are of.
    Sources sources;
    std::shared_ptr<const Catalog> catalog;
  };

  std::shared_ptr<View> view_of(const Viewpoint& viewpoint, const SkillSettings& settings);
  Sources current_sources(View& view, Look look);
  void follow_roots(View& view);

  /// False if the call gives up on it. `read` makes the errand's work.
  template <class T, class Read>
  bool refresh(Reading<T>& reading, Look look, const Read& read);

  WatchFactory make_watch_;
  Errands& errands_;
  std::list<std::shared_ptr<View>> views_;  ///< Most recently used first.
  std::map<std::tuple<std::string, bool, std::string>, std::weak_ptr<Reading<WatchedScan>>> scans_;
};

}  // namespace reprise
