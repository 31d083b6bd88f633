// File operations that cannot hang and cannot leave half a file.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include "base/os/unique_fd.hpp"

namespace reprise {

namespace fs = std::filesystem;

/// `what()` is "path: cause".
class FileError : public std::runtime_error {
 public:
  FileError(const fs::path& path, std::errc code, std::string cause);

  /// From `errno`.
  explicit FileError(const fs::path& path);

  [[nodiscard]] std::errc code() const { return code_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] bool missing() const {
    return code_ == std::errc::no_such_file_or_directory || code_ == std::errc::not_a_directory;
  }

 private:
  std::errc code_;
  std::string cause_;
};

/// Whether `path` has U+FFFD, which JSON puts in place of the bytes of a name that is not UTF-8.
bool has_lost_bytes(const fs::path& path);
inline constexpr std::string_view not_utf8_cause =
    "a name in this path is not UTF-8, so it cannot be passed on; rename it";

/// The bytes of a regular file of at most `limit` bytes. A FIFO or a device is refused unread.
std::string read_file(const fs::path& path, std::size_t limit);

/// Puts `bytes` at `path` in one step, through a hidden file beside it.
void replace_file(const fs::path& path, std::string_view bytes, fs::perms permissions);

/// Whether the file, or the folder that it would be replaced in, is not to be written.
bool is_read_only(const fs::path& file);

/// Whether `path` still leads to the open `file`.
bool is_file_at(const UniqueFd& file, const fs::path& path);

/// Changes whenever a file is written or replaced. All zero if there is none.
using FileStamp = std::array<std::int64_t, 4>;
FileStamp stamp_of(const fs::path& file);

/// Whether other machines may change what is at `path`, which a watch then misses.
bool is_on_network(const fs::path& path);

/// Creates `folder` and its missing parents, for this user alone.
void create_private_folders(const fs::path& folder);

inline constexpr fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;

}  // namespace reprise
