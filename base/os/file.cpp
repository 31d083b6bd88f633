#include "base/os/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include <fmt/core.h>

#include "base/os/platform.hpp"

namespace reprise {
namespace {

std::string cause_of(int number, const fs::path& path) {
  if (has_lost_bytes(path) && number == ENOENT) return std::string(not_utf8_cause);
  return std::generic_category().message(number);
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

}  // namespace

FileError::FileError(const fs::path& path, std::errc code, std::string cause)
    : std::runtime_error(fmt::format("{}: {}", path.string(), cause)),
      code_(code),
      cause_(std::move(cause)) {}

FileError::FileError(const fs::path& path)
    : FileError(path, static_cast<std::errc>(errno), cause_of(errno, path)) {}

bool has_lost_bytes(const fs::path& path) {
  return path.native().find("\uFFFD") != std::string::npos;
}

FileStamp stamp_of(const fs::path& file) {
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) return {};
  const timespec changed = change_time(status);
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, changed.tv_sec,
          changed.tv_nsec};
}

std::string read_file(const fs::path& path, std::size_t limit) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) throw FileError(path);
  if (!S_ISREG(status.st_mode)) {
    throw FileError(path, std::errc::invalid_argument, "not a regular file");
  }
  if (std::cmp_greater(status.st_size, limit)) {
    throw FileError(
        path, std::errc::file_too_large,
        fmt::format("too large: {} bytes, over the limit of {} MiB", status.st_size, limit >> 20U));
  }
  // O_NONBLOCK, in case a FIFO has taken the file's place since.
  const UniqueFd fd(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!fd) throw FileError(path);

  std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = ::read(fd.get(), &bytes[filled], bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw FileError(path);
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

void replace_file(const fs::path& path, std::string_view bytes, fs::perms permissions) {
  std::string draft = (path.parent_path() / ".reprise-XXXXXX").string();
  const UniqueFd fd(::mkostemp(draft.data(), O_CLOEXEC));
  if (!fd) throw FileError(path);
  if (!write_all(fd.get(), bytes) || ::fchmod(fd.get(), static_cast<mode_t>(permissions)) != 0 ||
      ::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    ::unlink(draft.c_str());
    errno = cause;
    throw FileError(path);
  }
}

bool is_read_only(const fs::path& file) {
  // By its mode too, since root may write anything.
  const auto refuses = [](const fs::path& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 &&
           ((status.st_mode & 0222U) == 0 || ::access(path.c_str(), W_OK) != 0);
  };
  return refuses(file) || refuses(file.parent_path());
}

bool is_file_at(const UniqueFd& file, const fs::path& path) {
  struct stat held{};
  struct stat named{};
  return file.get() >= 0 && ::fstat(file.get(), &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino && held.st_dev == named.st_dev;
}

void create_private_folders(const fs::path& folder) {
  fs::path partial;
  for (const fs::path& part : folder) {
    partial /= part;
    if (::access(partial.c_str(), F_OK) == 0) continue;
    if (::mkdir(partial.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw FileError(partial);
  }
}

}  // namespace reprise
