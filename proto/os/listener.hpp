// The daemon's end of its socket.
#pragma once

#include <optional>

#include "proto/os/file.hpp"
#include "proto/os/paths.hpp"
#include "proto/os/unique_fd.hpp"

namespace reprise {

/// Where the bound socket `fd` is.
fs::path path_of_socket(const UniqueFd& fd);

class FileLock;

class SocketListener {
 public:
  /// Adopts `activated` if there is one. Otherwise replaces a stale socket at `paths.socket`,
  /// which only the holder of the daemon's lock may do, and removes it at the end.
  SocketListener(const FileLock& proof, const Paths& paths, UniqueFd activated);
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
