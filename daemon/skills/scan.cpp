#include "daemon/skills/scan.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "daemon/skills/skill_folder.hpp"
#include "proto/os/file.hpp"

namespace reprise {
namespace {

constexpr int max_depth = 4;

// Every client waits while a root is scanned. A skill's own folder counts towards none of these.
constexpr std::size_t most_entries_in_root = 20'000;
constexpr std::size_t most_entries_in_folder = 10'000;
constexpr int most_folders_listed = 1000;

class Scanner {
 public:
  Scanner(const Root& root, Watch& watch) : root_(root), watch_(watch) {}

  Scan run() && {
    follow(root_.folder, 0);
    for (; !queue_.empty(); queue_.pop_front()) visit(queue_.front());
    if (cut_short_) {
      report(root_.folder,
             fmt::format("the search was cut short, at {} files or {} folders; move what is not a "
                         "skill elsewhere",
                         most_entries_in_folder, most_folders_listed));
    }
    return std::move(scan_);
  }

 private:
  struct Folder {
    fs::path path;
    fs::path real;
    int depth = 0;
  };

  /// Queues the folder that `path` leads to, if it leads to one.
  void follow(const fs::path& path, int depth) {
    watch_.add_path(path);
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
    if (!visited_.insert(folder.real.native()).second) return;
    const bool may_be_skill = folder.depth > 0 || root_.named;
    const fs::path usual_file = folder.path / "SKILL.md";
    if (std::error_code error; may_be_skill && fs::is_regular_file(usual_file, error)) {
      watch_.add_folder(folder.real);
      return read(usual_file, folder);
    }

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
        watch_.add_folder(folder.real);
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
    std::error_code error;
    fs::path real = folder.real / file.filename();
    if (fs::is_symlink(file, error)) {
      watch_.add_path(file);
      real = fs::canonical(file, error);
      if (error) return report(file, "broken symlink: " + error.message());
    }
    try {
      SkillFile skill = read_skill(file);
      scan_.skills.push_back({.header = std::move(skill.header),
                              .path = file,
                              .real_path = real,
                              .fingerprint = fingerprint_of(skill.body),
                              .in_group_folder = folder.depth > 1,
                              .explicit_only = is_explicit_only(folder)});
    } catch (const UnusableSkill& unusable) {
      report(file, unusable.what());
    }
  }

  bool is_explicit_only(const Folder& skill) {
    const fs::path agents = skill.real / "agents";
    if (std::error_code error; !fs::is_directory(agents, error)) return false;
    watch_.add_folder(agents);
    const std::optional<Instructions> policy = read_instructions(agents / "openai.yaml");
    return policy && forbids_implicit_use(policy->text);
  }

  void report(const fs::path& path, std::string reason) {
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(path.parent_path(), error);
    scan_.problems.try_emplace(error ? path : folder / path.filename(),
                               Problem{path.string(), std::move(reason)});
  }

  const Root& root_;
  Watch& watch_;
  Scan scan_;
  std::deque<Folder> queue_;
  std::unordered_set<std::string> visited_;
  std::size_t entries_left_ = most_entries_in_root;
  int folders_left_ = most_folders_listed;
  bool cut_short_ = false;
};

}  // namespace

Scan scan_root(const Root& root, Watch& watch) {
  return Scanner(root, watch).run();
}

}  // namespace reprise
