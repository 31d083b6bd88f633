#include "client/transcript/files.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/os/file.hpp"
#include "proto/events.hpp"

namespace reprise {
namespace {

class Disk final : public Files {
 public:
  [[nodiscard]] bool exists(const fs::path& path) const override {
    std::error_code error;
    return fs::exists(path, error);
  }

  [[nodiscard]] fs::path real_path(const fs::path& path) const override {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(path, error);
    return error ? path : real;
  }

  [[nodiscard]] Timestamp modified(const fs::path& file) const override {
    std::error_code error;
    const auto time = std::chrono::file_clock::to_sys(fs::last_write_time(file, error));
    return error ? 0
                 : static_cast<Timestamp>(time.time_since_epoch() / std::chrono::milliseconds(1));
  }

  [[nodiscard]] std::vector<fs::path> list(const fs::path& folder,
                                           std::string_view suffix) const override {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      if (entry->path().native().ends_with(suffix)) files.push_back(*entry);
    }
    std::ranges::sort(files);
    return files;
  }

  [[nodiscard]] std::optional<std::string> read(const fs::path& file,
                                                std::size_t limit) const override {
    // Most settings files are absent, and the first exception costs a hook a tenth of its time.
    if (!exists(file)) return std::nullopt;
    try {
      return read_file(file, limit);
    } catch (const FileError&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] std::optional<std::int64_t> size(const fs::path& file) const override {
    std::error_code error;
    const std::uintmax_t bytes = fs::file_size(file, error);
    return error ? std::nullopt : std::optional(static_cast<std::int64_t>(bytes));
  }

  [[nodiscard]] std::optional<std::int64_t> read_lines(const fs::path& file, ByteRange range,
                                                       const LineVisitor& visit) const override {
    return for_each_line(file, range, event::largest_row, visit);
  }
};

}  // namespace

std::vector<fs::path> upwards(const fs::path& directory) {
  std::vector<fs::path> folders{directory};
  while (folders.back().has_relative_path()) folders.push_back(folders.back().parent_path());
  return folders;
}

const Files& disk() {
  static const Disk files;
  return files;
}

std::vector<fs::path> files_at_depth(const Files& files, const fs::path& folder, int depth,
                                     std::string_view suffix) {
  if (depth == 0) return files.list(folder, suffix);
  std::vector<fs::path> found;
  for (const fs::path& each : files.list(folder, ""))
    std::ranges::move(files_at_depth(files, each, depth - 1, suffix), std::back_inserter(found));
  return found;
}

}  // namespace reprise
