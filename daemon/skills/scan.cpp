#include "daemon/skills/scan.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "daemon/background/workers.hpp"
#include "daemon/skills/skill_folder.hpp"

namespace reprise {
namespace {

constexpr int max_depth = 4;

// A session's first message waits for its roots. A skill's own folder counts towards none of these.
constexpr std::size_t most_entries_in_root = 20'000;
constexpr std::size_t most_entries_in_folder = 10'000;
constexpr int most_folders_listed = 1000;

struct Folder {
  fs::path path;
  fs::path real;
  int depth = 0;
};

bool is_explicit_only(const Folder& skill, Watch& watch) {
  const fs::path agents = skill.real / "agents";
  if (std::error_code error; !fs::is_directory(agents, error)) return false;
  watch.add_folder(agents);
  const std::optional<Instructions> policy = read_instructions(agents / "openai.yaml");
  return policy && forbids_implicit_use(policy->text);
}

/// Throws UnusableSkill.
FoundSkill read_found(const fs::path& file, const Folder& folder, const Root& root, Watch& watch) {
  watch.add_folder(folder.real);
  std::error_code error;
  fs::path real = folder.real / file.filename();
  if (fs::is_symlink(file, error)) {
    watch.add_path(file);
    real = fs::canonical(file, error);
    if (error) throw UnusableSkill("broken symlink: " + error.message());
    if (fs::is_regular_file(real, error)) require_no_escape(real, root.project);
  }
  SkillFile skill = read_skill(file);
  return {.header = std::move(skill.header),
          .path = file,
          .real_path = real,
          .fingerprint = fingerprint_of(skill.body),
          .in_group_folder = folder.depth > 1,
          .explicit_only = is_explicit_only(folder, watch)};
}

/// For a tree that is as it was. Nothing if a skill has stopped being one.
std::optional<WatchedScan> with_changed_skills(WatchedScan scan, const Root& root,
                                               const WatchFactory& make_watch) {
  for (std::size_t i = 0; i < scan.sources.size(); ++i) {
    WatchedScan::Source& source = scan.sources[i];
    if (!source.watch->stale()) continue;
    note_progress();
    const fs::path file = scan.scan.skills[i].path;
    const std::shared_ptr<Watch> watch = make_watch();
    source.watch = watch;
    source.stamp = stamp_of(file);
    try {
      scan.scan.skills[i] =
          read_found(file, {file.parent_path(), source.real_folder, source.depth}, root, *watch);
    } catch (const UnusableSkill&) {
      return std::nullopt;
    }
  }
  return scan;
}

class Scanner {
 public:
  Scanner(const Root& root, const WatchFactory& make_watch, const WatchedScan* earlier)
      : root_(root), make_watch_(make_watch), earlier_(earlier) {
    for (std::size_t i = 0; earlier != nullptr && i < earlier->sources.size(); ++i)
      earlier_places_.emplace(earlier->scan.skills[i].path, i);
  }

  WatchedScan run() && {
    found_.others.push_back(watch_);
    follow(root_.folder, 0);
    for (; !queue_.empty(); queue_.pop_front()) visit(queue_.front());
    if (cut_short_) {
      report(root_.folder,
             fmt::format("the search was cut short, at {} files or {} folders; move what is not a "
                         "skill elsewhere",
                         most_entries_in_folder, most_folders_listed));
    }
    return std::move(found_);
  }

 private:
  /// Queues the folder that `path` leads to, if it leads to one.
  void follow(const fs::path& path, int depth) {
    note_progress();
    watch_->add_path(path);
    found_.is_on_network = found_.is_on_network || is_on_network(path);
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (!error) {
      if (fs::is_directory(real, error)) queue_.push_back({path, real, depth});
    } else if (std::error_code ignored; fs::is_symlink(path, ignored)) {
      report(path, "broken symlink: " + error.message());
    } else if (error == std::errc::permission_denied || root_.source == "paths") {
      report(path, error.message());
    }
  }

  void visit(const Folder& folder) {
    note_progress();
    if (!visited_.insert(folder.real.native()).second) return;
    if (reaches_other_project(folder.real, root_.project))
      return report(folder.path, std::string(other_project_cause));
    const bool may_be_skill = folder.depth > 0 || root_.named;
    const fs::path usual_file = folder.path / "SKILL.md";
    if (std::error_code error; may_be_skill && fs::is_regular_file(usual_file, error))
      return read(usual_file, folder);

    const std::vector<fs::directory_entry> entries = list(folder);
    if (const std::optional<fs::path> file = find_skill_file(entries)) {
      read(*file, folder);
      if (may_be_skill) return;
    }
    if (folder.depth == max_depth) return;
    for (const fs::directory_entry& entry : entries) {
      if (folder.depth == 0 && entry.path().filename() == root_.built_in) continue;
      std::error_code error;
      if (entry.is_symlink(error)) {
        follow(entry.path(), folder.depth + 1);
      } else if (entry.is_directory(error)) {
        queue_.push_back({entry.path(), folder.real / entry.path().filename(), folder.depth + 1});
      }
    }
  }

  std::vector<fs::directory_entry> list(const Folder& folder) {
    const std::size_t granted =
        folders_left_-- > 0 ? std::min(entries_left_, most_entries_in_folder) : 0;
    std::size_t allowance = granted;
    std::vector<fs::directory_entry> entries;
    try {
      if (granted > 0) {
        watch_->add_folder(folder.real);
        entries = list_folder(folder.path, allowance);
      }
    } catch (const FileError& error) {
      report(folder.path, error.cause());
    }
    entries_left_ -= granted - allowance;
    cut_short_ = cut_short_ || allowance == 0;
    return entries;
  }

  void read(const fs::path& file, const Folder& folder) {
    const FileStamp stamp = stamp_of(file);
    if (const auto place = earlier_places_.find(file.native()); place != earlier_places_.end()) {
      const WatchedScan::Source& source = earlier_->sources[place->second];
      if (source.stamp == stamp && source.real_folder == folder.real.native() &&
          !source.watch->stale()) {
        found_.scan.skills.push_back(earlier_->scan.skills[place->second]);
        return found_.sources.push_back(source);
      }
    }
    const std::shared_ptr<Watch> watch = make_watch_();
    try {
      found_.scan.skills.push_back(read_found(file, folder, root_, *watch));
      found_.sources.push_back({folder.real, folder.depth, stamp, watch});
    } catch (const UnusableSkill& unusable) {
      found_.others.push_back(watch);
      report(file, unusable.what());
    }
  }

  void report(const fs::path& path, std::string reason) {
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(path.parent_path(), error);
    found_.scan.problems.try_emplace(error ? path : folder / path.filename(),
                                     Problem{path.string(), std::move(reason)});
  }

  const Root& root_;
  const WatchFactory& make_watch_;
  const WatchedScan* earlier_;
  std::unordered_map<std::string_view, std::size_t> earlier_places_;
  std::shared_ptr<Watch> watch_ = make_watch_();
  WatchedScan found_;
  std::deque<Folder> queue_;
  std::unordered_set<std::string> visited_;
  std::size_t entries_left_ = most_entries_in_root;
  int folders_left_ = most_folders_listed;
  bool cut_short_ = false;
};

}  // namespace

bool WatchedScan::stale() const {
  return std::ranges::any_of(others, &Watch::stale) ||
         std::ranges::any_of(sources, &Watch::stale, &Source::watch);
}

WatchedScan scan_root(const Root& root, const WatchFactory& make_watch,
                      const WatchedScan* earlier) {
  if (earlier != nullptr && !earlier->is_on_network &&
      std::ranges::none_of(earlier->others, &Watch::stale)) {
    if (std::optional<WatchedScan> scan = with_changed_skills(*earlier, root, make_watch))
      return std::move(*scan);
  }
  return Scanner(root, make_watch, earlier).run();
}

}  // namespace reprise
