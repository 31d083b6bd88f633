// Tells whether something computed from files is still true. Whoever reads a file or a folder
// names it to a Watch first, so that no change can fall between the reading and the watching.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

namespace reprise {

class Watch {
 public:
  Watch() = default;
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  Watch(Watch&&) = delete;
  Watch& operator=(Watch&&) = delete;
  virtual ~Watch() = default;

  /// Depends on where the absolute `path` leads, through any symlinks and whether or not it exists,
  /// and on the contents if that is a file.
  virtual void add_path(const std::filesystem::path& path) = 0;

  /// Depends on the entries of `folder` and on the contents of the files among them.
  virtual void add_folder(const std::filesystem::path& folder) = 0;

  /// True after a change, and always if something could not be watched.
  [[nodiscard]] virtual bool stale() const = 0;

  /// It stays the same while no watch of the same origin goes stale, which spares asking each.
  /// Nothing if only the disk can tell: `stale` then looks at files, and may hang.
  [[nodiscard]] virtual std::optional<std::uint64_t> changes() const = 0;
};

using WatchFactory = std::function<std::unique_ptr<Watch>()>;

}  // namespace reprise
