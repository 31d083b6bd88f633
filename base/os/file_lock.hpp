// An advisory lock on a file. The kernel releases it when its holder ends, however that happens.
#pragma once

#include <filesystem>
#include <string_view>

#include "base/os/unique_fd.hpp"

namespace reprise {

/// Every failure is a FileError.
class FileLock {
 public:
  /// Opens the file, or creates it for this user alone. It is not locked yet.
  explicit FileLock(std::filesystem::path file);

  /// False if another process holds the lock.
  [[nodiscard]] bool try_lock() const;

  /// Replaces the file's content.
  void write(std::string_view text) const;

  /// False once the file has been removed or moved.
  [[nodiscard]] bool is_in_place() const;

 private:
  std::filesystem::path path_;
  UniqueFd file_;
};

/// Whether some process holds the lock on `file`.
bool is_locked(const std::filesystem::path& file);

}  // namespace reprise
