#include "base/os/listener.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <utility>

#include "base/os/file.hpp"
#include "base/os/socket.hpp"

namespace reprise {
namespace {

std::optional<struct stat> link_status(const fs::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

/// In a shared temporary folder, someone else could have made it first.
void make_private(const fs::path& folder) {
  const std::optional<struct stat> status = link_status(folder);
  if (!status || !S_ISDIR(status->st_mode) || status->st_uid != ::geteuid()) {
    throw FileError(folder, std::errc::permission_denied,
                    "the socket's folder must be yours and not a symlink; remove it, or set "
                    "REPRISE_SOCKET");
  }
  if (::chmod(folder.c_str(), S_IRWXU) != 0) throw FileError(folder);
}

void remove_stale_socket(const fs::path& path) {
  const std::optional<struct stat> status = link_status(path);
  if (!status) return;
  if (!S_ISSOCK(status->st_mode)) {
    throw FileError(path, std::errc::file_exists, "exists and is not a socket");
  }
  if (is_listening(path)) {
    throw FileError(path, std::errc::address_in_use,
                    "in use, by systemd or by a daemon with another state folder");
  }
  ::unlink(path.c_str());
}

}  // namespace

fs::path path_of_socket(const UniqueFd& fd) {
  sockaddr_un address{};
  socklen_t size = sizeof address - 1;
  if (::getsockname(fd.get(), as_sockaddr(address), &size) != 0 || address.sun_family != AF_UNIX) {
    throw std::runtime_error("LISTEN_FDS: expected a Unix socket from systemd");
  }
  return &address.sun_path[0];
}

SocketListener::SocketListener(const FileLock& /*proof*/, fs::path path, SocketFolder folder,
                               UniqueFd activated)
    : path_(std::move(path)), socket_(std::move(activated)) {
  if (socket_) return;
  sockaddr_un address = socket_address(path_);
  create_private_folders(path_.parent_path());
  if (folder == SocketFolder::make_private) make_private(path_.parent_path());
  remove_stale_socket(path_);

  socket_ = make_socket();
  if (!socket_ || ::bind(socket_.get(), as_sockaddr(address), sizeof address) != 0 ||
      ::chmod(path_.c_str(), S_IRUSR | S_IWUSR) != 0 || ::listen(socket_.get(), SOMAXCONN) != 0) {
    throw FileError(path_);
  }
  own_file_ = stamp_of(path_);
}

SocketListener::~SocketListener() {
  if (own_file_ == stamp_of(path_)) ::unlink(path_.c_str());
}

}  // namespace reprise
