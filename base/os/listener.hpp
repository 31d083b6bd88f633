// The daemon's end of its socket.
#pragma once

#include <optional>

#include "base/os/environment.hpp"
#include "base/os/file.hpp"
#include "base/os/unique_fd.hpp"

namespace reprise {

/// Where the bound socket `fd` is.
fs::path path_of_socket(const UniqueFd& fd);

class FileLock;

enum class SocketFolder : std::uint8_t { make_private, leave_as_is };

class SocketListener {
 public:
  /// Adopts `activated` if there is one. Otherwise replaces a stale socket at `path`,
  /// which only the holder of the server's lock may do, and removes it at the end.
  SocketListener(const FileLock& proof, fs::path path, SocketFolder folder, UniqueFd activated);
  SocketListener(const SocketListener&) = delete;
  SocketListener& operator=(const SocketListener&) = delete;
  SocketListener(SocketListener&&) = delete;
  SocketListener& operator=(SocketListener&&) = delete;
  ~SocketListener();

  [[nodiscard]] UniqueFd take_socket() { return std::move(socket_); }

 private:
  fs::path path_;
  UniqueFd socket_;
  std::optional<FileStamp> own_file_;  ///< Tells its socket from that of a successor.
};

}  // namespace reprise
