#include "base/os/file_watcher.hpp"

#include <sys/inotify.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "base/os/unique_fd.hpp"

namespace reprise {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t entry_changes = IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB;
constexpr std::uint32_t content_changes = entry_changes | IN_MODIFY;
constexpr int most_symlinks = 40;  // As in the kernel.

}  // namespace

struct FileWatcher::Registry {
  /// The watches on one inode, by the entry that they care about. An empty name is any.
  using Interests = std::map<std::string, std::set<InotifyWatch*>, std::less<>>;

  /// An empty `name` is the inode itself, which concerns every watch on it.
  static void touch(const Interests& on_inode, std::string_view name);

  UniqueFd inotify{::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  std::mutex mutex;
  std::map<int, Interests> interests;  ///< By watch descriptor.
  std::atomic<std::uint64_t> removals = 0;
  std::atomic<std::uint64_t> changes = 0;
};

class FileWatcher::InotifyWatch final : public Watch {
 public:
  explicit InotifyWatch(std::shared_ptr<Registry> registry) : registry_(std::move(registry)) {}
  InotifyWatch(const InotifyWatch&) = delete;
  InotifyWatch& operator=(const InotifyWatch&) = delete;
  InotifyWatch(InotifyWatch&&) = delete;
  InotifyWatch& operator=(InotifyWatch&&) = delete;

  ~InotifyWatch() override {
    for (const auto& [descriptor, name] : held_) {
      const std::scoped_lock lock(registry_->mutex);
      const auto inode = registry_->interests.find(descriptor);
      const auto entry = inode->second.find(name);
      entry->second.erase(this);
      if (entry->second.empty()) inode->second.erase(entry);
      if (!inode->second.empty()) continue;
      ::inotify_rm_watch(registry_->inotify.get(), descriptor);
      ++registry_->removals;
      registry_->interests.erase(inode);
    }
  }

  /// Walks the path as the kernel would, and watches each folder on the way for the next name.
  void add_path(const fs::path& path) override {
    fs::path reached;
    std::deque<fs::path> ahead(path.begin(), path.end());
    for (int symlinks = 0; !ahead.empty() && symlinks < most_symlinks;) {
      const fs::path name = std::move(ahead.front());
      ahead.pop_front();
      if (name.empty() || name == ".") continue;
      if (name.is_absolute() || name == "..") {
        reached = name.is_absolute() ? name : reached.parent_path();
        continue;
      }
      hold(reached, name, entry_changes);
      std::error_code error;
      const fs::file_status status = fs::symlink_status(reached / name, error);
      if (fs::is_symlink(status)) {
        const fs::path target = fs::read_symlink(reached / name, error);
        ahead.insert(ahead.begin(), target.begin(), target.end());
        ++symlinks;
      } else if (fs::is_directory(status)) {
        reached /= name;
      } else {
        if (fs::is_regular_file(status)) hold(reached / name, "", content_changes);
        return;
      }
    }
  }

  void add_folder(const fs::path& folder) override { hold(folder, "", content_changes); }

  [[nodiscard]] bool stale() const override { return stale_; }
  [[nodiscard]] std::optional<std::uint64_t> changes() const override { return registry_->changes; }

  void mark_stale() {
    if (!stale_.exchange(true)) ++registry_->changes;
  }

 private:
  void hold(const fs::path& inode, const std::string& name, std::uint32_t events) {
    while (!stale_) {
      // Not under the lock, as it may hang. So another watch may remove the descriptor meanwhile.
      const std::uint64_t removals = registry_->removals;
      const int descriptor =
          ::inotify_add_watch(registry_->inotify.get(), inode.c_str(), events | IN_MASK_ADD);
      if (descriptor < 0) {
        // The folder above sees those two change.
        if (errno != ENOENT && errno != ENOTDIR) stale_ = true;
        return;
      }
      const std::scoped_lock lock(registry_->mutex);
      if (removals != registry_->removals && !registry_->interests.contains(descriptor)) continue;
      held_.emplace(descriptor, name);
      registry_->interests[descriptor][name].insert(this);
      return;
    }
  }

  std::shared_ptr<Registry> registry_;
  std::set<std::pair<int, std::string>> held_;
  std::atomic<bool> stale_ = false;
};

FileWatcher::FileWatcher() : registry_(std::make_shared<Registry>()) {}

std::unique_ptr<Watch> FileWatcher::make_watch() const {
  return std::make_unique<InotifyWatch>(registry_);
}

void FileWatcher::read_events() const {
  auto& all = registry_->interests;
  const int inotify = registry_->inotify.get();
  std::array<char, 4096> buffer;  // NOLINT(*-member-init): this runs before every request.
  for (ssize_t size = 0; (size = ::read(inotify, buffer.data(), buffer.size())) > 0;) {
    const std::scoped_lock lock(registry_->mutex);
    std::string_view bytes(buffer.data(), static_cast<std::size_t>(size));
    while (!bytes.empty()) {
      inotify_event event{};
      std::memcpy(&event, bytes.data(), sizeof event);
      const std::string_view padded_name = bytes.substr(sizeof event, event.len);
      bytes.remove_prefix(sizeof event + event.len);

      if ((event.mask & IN_Q_OVERFLOW) != 0) {
        for (const auto& [descriptor, interests] : all) Registry::touch(interests, "");
      } else if (const auto inode = all.find(event.wd); inode != all.end()) {
        Registry::touch(inode->second, padded_name.substr(0, padded_name.find('\0')));
      }
    }
  }
}

void FileWatcher::Registry::touch(const Interests& on_inode, std::string_view name) {
  for (const auto& [wanted, watches] : on_inode) {
    if (!name.empty() && !wanted.empty() && wanted != name) continue;
    for (InotifyWatch* watch : watches) watch->mark_stale();
  }
}

}  // namespace reprise
