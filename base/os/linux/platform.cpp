#include "base/os/platform.hpp"

#include <linux/magic.h>
#include <malloc.h>
#include <pwd.h>
#include <sys/statfs.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <memory>
#include <string>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/process.hpp"
#include "base/os/socket.hpp"

namespace reprise {

timespec change_time(const struct stat& status) {
  return status.st_ctim;
}

/// Not `getpwuid`, which needs shared libraries even in a static program.
std::optional<fs::path> registered_home() {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen("/etc/passwd", "re"), std::fclose);
  std::array<char, 4096> strings{};
  passwd entry{};
  passwd* found = nullptr;
  while (file && ::fgetpwent_r(file.get(), &entry, strings.data(), strings.size(), &found) == 0) {
    if (entry.pw_uid == ::geteuid()) return entry.pw_dir;
  }
  return std::nullopt;
}

fs::path own_program() {
  std::error_code error;
  return fs::read_symlink("/proc/self/exe", error);
}

bool holds_lock(pid_t process, const fs::path& file) {
  std::error_code error;
  // A sandbox may see another namespace's /proc.
  if (fs::read_symlink("/proc/self", error) != std::to_string(::getpid())) return false;
  const fs::path folder = fmt::format("/proc/{}", process);
  for (const fs::directory_entry& held : fs::directory_iterator(folder / "fd", error)) {
    if (fs::read_symlink(held, error).filename() != file.filename() ||
        !fs::equivalent(held, file, error))
      continue;
    std::ifstream details(folder / "fdinfo" / held.path().filename());
    for (std::string line; std::getline(details, line);) {
      if (line.starts_with("lock:") && line.find("WRITE") != std::string::npos) return true;
    }
  }
  return false;
}

int close_other_descriptors(posix_spawn_file_actions_t& actions) {
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  return 0;
}

const char* utf8_locale() {
  return "C.UTF-8";
}

bool is_on_network(const fs::path& path) {
  constexpr std::uint32_t cifs = 0xFF534D42;
  constexpr std::uint32_t smb2 = 0xFE534D42;
  constexpr std::uint32_t fuse = 0x65735546;  // Such as sshfs, and a virtual machine's shares.
  constexpr std::uint32_t lustre = 0x0BD00BD0;
  constexpr std::uint32_t gpfs = 0x47504653;
  constexpr std::uint32_t beegfs = 0x19830326;
  constexpr std::uint32_t gfs2 = 0x01161970;
  constexpr std::uint32_t virtualbox = 0x786F4256;
  constexpr auto kinds = std::to_array<std::uint32_t>(
      {NFS_SUPER_MAGIC, V9FS_MAGIC, AFS_SUPER_MAGIC, CEPH_SUPER_MAGIC, OCFS2_SUPER_MAGIC, cifs,
       smb2, fuse, lustre, gpfs, beegfs, gfs2, virtualbox});
  struct statfs system{};
  if (::statfs(path.c_str(), &system) != 0)
    return path.has_relative_path() && is_on_network(path.parent_path());
  return std::ranges::count(kinds, static_cast<std::uint32_t>(system.f_type)) > 0;
}

bool peer_is_own_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == ::geteuid();
}

void release_free_memory() {
  ::malloc_trim(0);
}

void share_one_heap() {
  ::mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): it runs before any thread does.
}

}  // namespace reprise
