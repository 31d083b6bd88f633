#include "base/os/platform.hpp"

#include <fcntl.h>
#include <libproc.h>
#include <mach-o/dyld.h>
#include <malloc/malloc.h>
#include <pwd.h>
#include <sys/mount.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/os/file.hpp"
#include "base/os/file_lock.hpp"
#include "base/os/process.hpp"
#include "base/os/socket.hpp"

namespace reprise {
namespace {

std::vector<proc_fdinfo> descriptors_of(pid_t process) {
  const auto count = [](int bytes) {
    return static_cast<std::size_t>(std::max(bytes, 0)) / sizeof(proc_fdinfo);
  };
  const int room = ::proc_pidinfo(process, PROC_PIDLISTFDS, 0, nullptr, 0);
  std::vector<proc_fdinfo> all(count(room));
  if (all.empty()) return all;
  all.resize(count(::proc_pidinfo(process, PROC_PIDLISTFDS, 0, all.data(), room)));
  return all;
}

}  // namespace

timespec change_time(const struct stat& status) {
  return status.st_ctimespec;
}

std::optional<fs::path> registered_home() {
  std::array<char, 4096> strings{};
  passwd entry{};
  passwd* found = nullptr;
  ::getpwuid_r(::geteuid(), &entry, strings.data(), strings.size(), &found);
  if (found == nullptr) return std::nullopt;
  return entry.pw_dir;
}

fs::path own_program() {
  std::array<char, PATH_MAX> started_as{};
  std::uint32_t size = started_as.size();
  if (::_NSGetExecutablePath(started_as.data(), &size) != 0) return {};
  std::error_code error;
  return fs::canonical(started_as.data(), error);
}

/// macOS does not tell whose a lock is. Only a daemon opens the file for writing.
bool holds_lock(pid_t process, const fs::path& file) {
  struct stat wanted{};
  if (::stat(file.c_str(), &wanted) != 0 || !is_locked(file)) return false;
  return std::ranges::any_of(descriptors_of(process), [&](const proc_fdinfo& each) {
    vnode_fdinfo held{};
    return each.proc_fdtype == PROX_FDTYPE_VNODE &&
           ::proc_pidfdinfo(process, each.proc_fd, PROC_PIDFDVNODEINFO, &held, sizeof held) > 0 &&
           (held.pfi.fi_openflags & FWRITE) != 0 && held.pvi.vi_stat.vst_ino == wanted.st_ino &&
           held.pvi.vi_stat.vst_dev == static_cast<std::uint32_t>(wanted.st_dev);
  });
}

int close_other_descriptors(posix_spawn_file_actions_t& /*actions*/) {
  return POSIX_SPAWN_CLOEXEC_DEFAULT;
}

const char* utf8_locale() {
  return "en_US.UTF-8";
}

bool is_on_network(const fs::path& path) {
  struct statfs system{};
  if (::statfs(path.c_str(), &system) != 0)
    return path.has_relative_path() && is_on_network(path.parent_path());
  return (system.f_flags & MNT_LOCAL) == 0;
}

bool peer_is_own_user(int socket) {
  uid_t user = 0;
  gid_t group = 0;
  return ::getpeereid(socket, &user, &group) == 0 && user == ::geteuid();
}

void release_free_memory() {
  ::malloc_zone_pressure_relief(nullptr, 0);
}

/// The allocator of macOS reserves nothing for each thread.
void share_one_heap() {}

}  // namespace reprise
