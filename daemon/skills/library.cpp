#include "daemon/skills/library.hpp"

#include <algorithm>

namespace reprise {

std::shared_ptr<const Catalog> SkillLibrary::catalog(const Viewpoint& viewpoint,
                                                     const SkillSettings& settings) {
  const auto view = std::ranges::find_if(views_, [&](const View& each) {
    return each.viewpoint == viewpoint && each.settings == settings;
  });
  if (view != views_.end() && !view->stale()) {
    views_.splice(views_.begin(), views_, view);
    return view->catalog;
  }

  // The old view goes last, as it keeps alive the scans that have not changed.
  views_.push_front(build_view(viewpoint, settings));
  if (view != views_.end()) views_.erase(view);
  if (views_.size() > most_views) views_.pop_back();
  std::erase_if(scans_, [](const auto& entry) { return entry.second.expired(); });
  return views_.front().catalog;
}

void SkillLibrary::distrust(const std::string& directory) {
  for (const View& view : views_) {
    if (view.viewpoint.directory != directory) continue;
    for (const auto& scan : view.scans) scan->distrusted = true;
  }
}

bool SkillLibrary::View::stale() const {
  return watch->stale() || std::ranges::any_of(scans, &WatchedScan::stale);
}

SkillLibrary::View SkillLibrary::build_view(const Viewpoint& viewpoint,
                                            const SkillSettings& settings) {
  View view{.viewpoint = viewpoint, .settings = settings, .watch = make_watch_()};
  const Roots found = find_roots(viewpoint, settings.paths, *view.watch);
  auto catalog = std::make_shared<Catalog>();
  for (const Root& root : found.roots) {
    view.scans.push_back(scan_of(root));
    catalog->add(root, view.scans.back()->scan, settings.exclude);
  }
  for (const Problem& problem : found.problems) catalog->add(problem);
  view.catalog = std::move(catalog);
  return view;
}

std::shared_ptr<SkillLibrary::WatchedScan> SkillLibrary::scan_of(const Root& root) {
  std::weak_ptr<WatchedScan>& slot = scans_[{root.folder, root.named}];
  std::shared_ptr<WatchedScan> watched = slot.lock();
  if (!watched || watched->stale()) {
    watched = std::make_shared<WatchedScan>(WatchedScan{.watch = make_watch_()});
    watched->scan = scan_root(root, *watched->watch);
    slot = watched;
  }
  return watched;
}

}  // namespace reprise
