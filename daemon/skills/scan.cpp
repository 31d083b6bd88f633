#include "daemon/skills/scan.hpp"

#include <deque>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "daemon/skills/skill_folder.hpp"
#include "proto/file.hpp"

namespace reprise {
namespace {

constexpr int max_depth = 4;
constexpr std::size_t most_entries_in_root = 50'000;

class Scanner {
 public:
  Scanner(const Root& root, Watch& watch) : root_(root), watch_(watch) {}

  Scan run() && {
    follow(root_.folder, 0);
    for (; !queue_.empty() && allowance_ > 0; queue_.pop_front()) visit(queue_.front());
    if (allowance_ == 0) {
      report(root_.folder, fmt::format("the search stopped after {} files and folders; move what "
                                       "is not a skill elsewhere",
                                       most_entries_in_root));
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
    if (!visited_.insert(folder.real).second) return;
    watch_.add_folder(folder.real);
    std::vector<fs::directory_entry> entries;
    try {
      entries = list_folder(folder.path, allowance_);
    } catch (const FileError& error) {
      report(folder.path, error.cause());
    }

    if (const std::optional<fs::path> file = find_skill_file(entries)) {
      read(*file, folder);
      if (folder.depth > 0 || root_.named) return;
    }
    if (folder.depth == max_depth) return;
    for (const fs::directory_entry& entry : entries) {
      std::error_code error;
      if (entry.is_symlink(error)) {
        follow(entry.path(), folder.depth + 1);
      } else if (entry.is_directory(error)) {
        queue_.push_back({entry.path(), folder.real / entry.path().filename(), folder.depth + 1});
      }
    }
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
      scan_.skills.push_back({read_skill(file).header, file.string(), real.string()});
    } catch (const UnusableSkill& unusable) {
      report(file, unusable.what());
    }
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
  std::set<fs::path> visited_;
  std::size_t allowance_ = most_entries_in_root;
};

}  // namespace

Scan scan_root(const Root& root, Watch& watch) {
  return Scanner(root, watch).run();
}

}  // namespace reprise
