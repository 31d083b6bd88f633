#include "daemon/skills/library.hpp"

#include <algorithm>

namespace reprise {

template <class T, class Read>
bool SkillLibrary::refresh(Reading<T>& reading, Rescan rescan, const Read& read) {
  for (;;) {
    if (reading.next) {
      if (!jobs_.await(reading.next)) return false;
      auto latest = std::exchange(reading.next, nullptr)->template get<std::shared_ptr<const T>>();
      if (latest != reading.latest) jobs_.discard(std::exchange(reading.latest, std::move(latest)));
      reading.fresh_at.reset();
    }
    // One that began after the call is new enough for it, or a busy folder would hold it for good.
    if (reading.latest && (reading.begun >= jobs_.call().arrived || reading.is_fresh(rescan)))
      return true;
    reading.begun = std::chrono::steady_clock::now();
    const auto maybe_fresh =
        reading.latest && reading.trusts_watch(rescan) ? reading.latest : nullptr;
    reading.next = jobs_.start([maybe_fresh, work = read()] {
      return maybe_fresh && !maybe_fresh->stale() ? maybe_fresh : std::make_shared<const T>(work());
    });
  }
}

std::shared_ptr<const Catalog> SkillLibrary::catalog(const SearchScope& scope,
                                                     const SkillSettings& settings, Rescan rescan) {
  const auto view = jobs_.once("view", [&] { return view_of(scope, settings); });
  const Sources sources = current_sources(*view, rescan);
  if (view->catalog && sources == view->sources) return view->catalog;

  auto [used, built] = jobs_.compute("catalog", [sources, exclude = settings.exclude] {
    auto catalog = std::make_shared<Catalog>();
    for (std::size_t i = 0; i < sources.scans.size(); ++i) {
      if (sources.scans[i])
        catalog->add(sources.roots->found.roots[i], sources.scans[i]->scan, exclude);
    }
    if (sources.roots) {
      for (const Problem& problem : sources.roots->found.problems) catalog->add(problem);
    }
    for (const std::string& folder : sources.silent_folders)
      catalog->add({folder, "it does not answer in time, so its skills are as last seen"});
    return std::pair(sources, std::shared_ptr<const Catalog>(catalog));
  });
  jobs_.discard(std::make_shared<std::pair<Sources, std::shared_ptr<const Catalog>>>(
      std::exchange(view->sources, std::move(used)), std::exchange(view->catalog, built)));
  return built;
}

std::shared_ptr<SkillLibrary::View> SkillLibrary::view_of(const SearchScope& scope,
                                                          const SkillSettings& settings) {
  const auto known = std::ranges::find_if(
      views_, [&](const auto& each) { return each->scope == scope && each->settings == settings; });
  if (known != views_.end()) {
    views_.splice(views_.begin(), views_, known);
    return views_.front();
  }
  // One that waits for a folder stays, or each return to it would leave another thread hanging.
  for (auto view = views_.end(); views_.size() >= most_views && view != views_.begin();) {
    const auto is_busy = [](const auto& reading) {
      return reading.next && !reading.next->is_done();
    };
    const View& last = **--view;
    if (is_busy(last.roots) ||
        std::ranges::any_of(last.scans, [&](const auto& it) { return is_busy(*it); }))
      continue;
    jobs_.discard(std::move(*view));
    view = views_.erase(view);
  }
  return views_.emplace_front(std::make_shared<View>(View{scope, settings}));
}

SkillLibrary::Sources SkillLibrary::current_sources(View& view, Rescan rescan) {
  Sources sources;
  const bool has_roots = refresh(view.roots, rescan, [&] {
    return [scope = view.scope, paths = view.settings.paths, make_watch = make_watch_] {
      WatchedRoots roots{.watch = make_watch(), .is_on_network = is_on_network(scope.directory)};
      roots.found = find_roots(scope, paths, *roots.watch);
      return roots;
    };
  });
  if (!has_roots) sources.silent_folders.push_back(view.scope.directory);
  sources.roots = view.roots.latest;
  if (!sources.roots) return sources;
  if (sources.roots != view.scanned_roots) follow_roots(view);

  for (std::size_t i = 0; i < view.scans.size(); ++i) {
    const Root& root = sources.roots->found.roots[i];
    Reading<WatchedScan>& scan = *view.scans[i];
    const bool has_scan = refresh(scan, rescan, [&] {
      return [root, before = scan.latest, make_watch = make_watch_] {
        return scan_root(root, make_watch, before.get());
      };
    });
    if (!has_scan) sources.silent_folders.push_back(root.folder);
    sources.scans.push_back(scan.latest);
  }
  return sources;
}

void SkillLibrary::follow_roots(View& view) {
  std::vector<std::shared_ptr<Reading<WatchedScan>>> scans;
  for (const Root& root : view.roots.latest->found.roots) {
    std::weak_ptr<Reading<WatchedScan>>& slot = scans_[{root.folder, root.named, root.project}];
    scans.push_back(slot.lock());
    if (!scans.back()) slot = scans.back() = std::make_shared<Reading<WatchedScan>>();
  }
  view.scans = std::move(scans);
  view.scanned_roots = view.roots.latest;
  std::erase_if(scans_, [](const auto& entry) { return entry.second.expired(); });
}

}  // namespace reprise
