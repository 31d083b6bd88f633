#include "base/os/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <utility>

#include "base/os/file.hpp"

namespace reprise {

FileLock::FileLock(fs::path file)
    : path_(std::move(file)),
      file_(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (!file_) throw FileError(path_);
}

bool FileLock::try_lock() const {
  if (::flock(file_.get(), LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) throw FileError(path_);
  return false;
}

void FileLock::write(std::string_view text) const {
  if (::pwrite(file_.get(), text.data(), text.size(), 0) != std::ssize(text) ||
      ::ftruncate(file_.get(), std::ssize(text)) != 0) {
    throw FileError(path_);
  }
}

bool FileLock::is_in_place() const {
  return is_file_at(file_, path_);
}

bool is_locked(const fs::path& file) {
  const UniqueFd opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  return opened && ::flock(opened.get(), LOCK_SH | LOCK_NB) != 0;
}

}  // namespace reprise
