#include "proto/os/file_watcher.hpp"

#include <sys/inotify.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <deque>
#include <utility>

namespace reprise {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t entry_changes = IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB;
constexpr std::uint32_t content_changes = entry_changes | IN_MODIFY;
constexpr int most_symlinks = 40;  // As in the kernel.

}  // namespace

class FileWatcher::InotifyWatch final : public Watch {
 public:
  explicit InotifyWatch(FileWatcher& watcher) : watcher_(watcher) {}
  InotifyWatch(const InotifyWatch&) = delete;
  InotifyWatch& operator=(const InotifyWatch&) = delete;
  InotifyWatch(InotifyWatch&&) = delete;
  InotifyWatch& operator=(InotifyWatch&&) = delete;

  ~InotifyWatch() override {
    for (const auto& [descriptor, name] : held_) {
      const auto inode = watcher_.interests_.find(descriptor);
      const auto entry = inode->second.find(name);
      entry->second.erase(this);
      if (entry->second.empty()) inode->second.erase(entry);
      if (!inode->second.empty()) continue;
      ::inotify_rm_watch(watcher_.inotify_.get(), descriptor);
      watcher_.interests_.erase(inode);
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
  void mark_stale() { stale_ = true; }

 private:
  void hold(const fs::path& inode, const std::string& name, std::uint32_t events) {
    if (stale_) return;
    const int descriptor =
        ::inotify_add_watch(watcher_.inotify_.get(), inode.c_str(), events | IN_MASK_ADD);
    if (descriptor >= 0) {
      held_.emplace(descriptor, name);
      watcher_.interests_[descriptor][name].insert(this);
    } else if (errno != ENOENT && errno != ENOTDIR) {  // The folder above sees those change.
      stale_ = true;
    }
  }

  FileWatcher& watcher_;
  std::set<std::pair<int, std::string>> held_;
  bool stale_ = false;
};

FileWatcher::FileWatcher() : inotify_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

std::unique_ptr<Watch> FileWatcher::make_watch() {
  return std::make_unique<InotifyWatch>(*this);
}

void FileWatcher::read_events() {
  std::array<char, 4096> buffer;  // NOLINT(*-member-init): this runs before every request.
  for (ssize_t size = 0; (size = ::read(inotify_.get(), buffer.data(), buffer.size())) > 0;) {
    std::string_view bytes(buffer.data(), static_cast<std::size_t>(size));
    while (!bytes.empty()) {
      inotify_event event{};
      std::memcpy(&event, bytes.data(), sizeof event);
      const std::string_view padded_name = bytes.substr(sizeof event, event.len);
      bytes.remove_prefix(sizeof event + event.len);

      if ((event.mask & IN_Q_OVERFLOW) != 0) {
        for (const auto& [descriptor, interests] : interests_) touch(interests, "");
      } else if (const auto inode = interests_.find(event.wd); inode != interests_.end()) {
        touch(inode->second, padded_name.substr(0, padded_name.find('\0')));
      }
    }
  }
}

void FileWatcher::touch(const Interests& interests, std::string_view name) {
  for (const auto& [wanted, watches] : interests) {
    if (!name.empty() && !wanted.empty() && wanted != name) continue;
    for (InotifyWatch* watch : watches) watch->mark_stale();
  }
}

}  // namespace reprise
