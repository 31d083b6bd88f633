// All that an adapter sees of the disk. A unit test gives it files from memory instead.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/clock.hpp"

namespace reprise {

namespace fs = std::filesystem;

struct ByteRange {
  std::int64_t from = 0;
  std::int64_t to = std::numeric_limits<std::int64_t>::max();
};

class Files {
 public:
  using LineVisitor = std::function<void(std::string_view line, std::int64_t start)>;

  Files() = default;
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  Files(Files&&) = delete;
  Files& operator=(Files&&) = delete;
  virtual ~Files() = default;

  [[nodiscard]] virtual bool exists(const fs::path& path) const = 0;

  /// With symlinks resolved, as far as the path exists.
  [[nodiscard]] virtual fs::path real_path(const fs::path& path) const = 0;

  /// When a file was last changed. 0 if there is none.
  [[nodiscard]] virtual Timestamp modified(const fs::path& file) const = 0;

  /// The files in `folder` whose names end in `suffix`, sorted.
  [[nodiscard]] virtual std::vector<fs::path> list(const fs::path& folder,
                                                   std::string_view suffix) const = 0;

  /// Nothing unless it is a readable, regular file of at most `limit` bytes.
  [[nodiscard]] virtual std::optional<std::string> read(const fs::path& file,
                                                        std::size_t limit) const = 0;

  /// Nothing unless it is a regular file.
  [[nodiscard]] virtual std::optional<std::int64_t> size(const fs::path& file) const = 0;

  /// Calls `visit` with each whole line that starts in `range`, and where it does. Returns where
  /// the next reading should start, which is before a half-written last line; or nothing if there
  /// is no such file. A file that has become too short for `range` is read from its start.
  [[nodiscard]] virtual std::optional<std::int64_t> read_lines(const fs::path& file,
                                                               ByteRange range,
                                                               const LineVisitor& visit) const = 0;
};

/// The real ones.
const Files& disk();

}  // namespace reprise
