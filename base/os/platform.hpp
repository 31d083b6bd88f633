// What POSIX has no call for. The folders linux and macos each define all of it, and also
// `is_on_network`, `peer_is_own_user`, `release_free_memory` and `share_one_heap`.
#pragma once

#include <spawn.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <ctime>
#include <filesystem>
#include <optional>

namespace reprise {

/// When the file's content or attributes last changed.
timespec change_time(const struct stat& status);

/// This user's home, by the system's list of users.
std::optional<std::filesystem::path> registered_home();

/// This program's file, with no symlink in its path. Empty if the system does not tell.
std::filesystem::path own_program();

/// Whether the kernel shows that `process` holds the exclusive lock on `file`.
bool holds_lock(pid_t process, const std::filesystem::path& file);

/// Leaves a child no descriptors but its standard three. Returns flags to add to its attributes.
int close_other_descriptors(posix_spawn_file_actions_t& actions);

/// The name of a locale with UTF-8 that the system comes with.
const char* utf8_locale();

}  // namespace reprise
