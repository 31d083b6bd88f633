// Reads the lines of a file that another process may still be appending to.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string_view>

namespace reprise {

struct ByteRange {
  std::int64_t from = 0;
  std::int64_t to = std::numeric_limits<std::int64_t>::max();
  bool with_open_line = false;  ///< A last line without a line end is visited too.
};

using LineVisitor = std::function<void(std::string_view line, std::int64_t start)>;

/// Calls `visit` with each whole line that starts in `range`, and where it does. Of one that is
/// longer than `longest`, it gets only a start that is longer too. Returns where the next reading
/// should start, which is before a half-written last line; or nothing if this is no regular file.
/// A file that has become too short for `range` is read from its start.
std::optional<std::int64_t> for_each_line(const std::filesystem::path& file, ByteRange range,
                                          std::size_t longest, const LineVisitor& visit);

}  // namespace reprise
