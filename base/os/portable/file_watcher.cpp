// Watches that remember what `stat` said, and ask it again.
#include "base/os/file_watcher.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <utility>
#include <vector>

#include "base/os/platform.hpp"

namespace reprise {
namespace {

namespace fs = std::filesystem;

/// A larger folder counts as always changed. Whoever reads it has a limit of their own.
constexpr std::size_t most_entries_compared = 20'000;

enum class Aspect : std::uint8_t {
  destination,  ///< Where a path leads. The entries of a folder there do not count.
  content,
};

struct Snapshot {
  Snapshot(const fs::path& path, Aspect aspect) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
      failure = errno;
      if (::lstat(path.c_str(), &status) != 0) return;  // Else it is a broken symlink.
    }
    identity = {static_cast<std::uint64_t>(status.st_dev), status.st_ino, status.st_mode,
                status.st_uid, status.st_gid};
    if (std::error_code error; aspect == Aspect::destination) real = fs::canonical(path, error);
    if (aspect == Aspect::destination && S_ISDIR(status.st_mode)) return;
    size = status.st_size;
    const timespec time = change_time(status);
    changed = std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  bool operator==(const Snapshot&) const = default;

  /// Whether a further change could get the same time, since a file system's clock moves in steps.
  [[nodiscard]] bool is_too_recent() const {
    using namespace std::chrono_literals;
    const std::chrono::nanoseconds step = changed % 1s == 0s ? 2000ms : 20ms;
    return std::chrono::abs(std::chrono::system_clock::now().time_since_epoch() - changed) < step;
  }

  int failure = 0;
  std::array<std::uint64_t, 5> identity{};
  fs::path real;
  std::int64_t size = 0;
  std::chrono::nanoseconds changed{};
};

class StatWatch final : public Watch {
 public:
  void add_path(const fs::path& path) override { remember(path, Aspect::destination); }

  void add_folder(const fs::path& folder) override {
    remember(folder, Aspect::content);
    std::error_code error;
    fs::directory_iterator entry(folder, error);
    for (std::size_t seen = 1; !is_unsure_ && entry != end(entry); entry.increment(error), ++seen) {
      if (std::error_code ignored; entry->is_regular_file(ignored))
        remember(entry->path(), Aspect::content);
      if (seen > most_entries_compared) is_unsure_ = true;
    }
  }

  [[nodiscard]] bool stale() const override {
    return is_unsure_ || std::ranges::any_of(watched_, [](const Watched& each) {
             return Snapshot(each.path, each.aspect) != each.before;
           });
  }

  [[nodiscard]] std::optional<std::uint64_t> changes() const override { return std::nullopt; }

 private:
  struct Watched {
    fs::path path;
    Aspect aspect;
    Snapshot before;
  };

  void remember(const fs::path& path, Aspect aspect) {
    watched_.push_back({path, aspect, Snapshot(path, aspect)});
    if (watched_.back().before.is_too_recent()) is_unsure_ = true;
  }

  std::vector<Watched> watched_;
  bool is_unsure_ = false;
};

}  // namespace

FileWatcher::FileWatcher() = default;

// NOLINTBEGIN(*-convert-member-functions-to-static): on Linux they need the registry.
std::unique_ptr<Watch> FileWatcher::make_watch() const {
  return std::make_unique<StatWatch>();
}

void FileWatcher::read_events() const {}
// NOLINTEND(*-convert-member-functions-to-static)

}  // namespace reprise
