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
#include "base/os/line_file.hpp"

namespace reprise {

namespace fs = std::filesystem;

class Files {
 public:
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

  /// As `for_each_line`, with `largest_row`.
  [[nodiscard]] virtual std::optional<std::int64_t> read_lines(const fs::path& file,
                                                               ByteRange range,
                                                               const LineVisitor& visit) const = 0;
};

/// The real ones.
const Files& disk();

/// The files whose names end in `suffix`, exactly `depth` folders below `folder`.
std::vector<fs::path> files_at_depth(const Files& files, const fs::path& folder, int depth,
                                     std::string_view suffix);

/// `directory` and each folder above it, nearest first.
std::vector<fs::path> upwards(const fs::path& directory);

}  // namespace reprise
