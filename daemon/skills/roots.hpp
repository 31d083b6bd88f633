// Which folders hold the skills of a working directory.
#pragma once

#include <filesystem>
#include <span>

#include "daemon/skills/root.hpp"
#include "proto/os/paths.hpp"
#include "proto/os/watch.hpp"

namespace reprise {

/// The git root of `directory`, else the directory, as a real path.
fs::path project_of(const fs::path& directory);

/// The project's folders, then `configured`, which is `skills.paths`, the user's and the plugins'.
Roots find_roots(const fs::path& directory, std::span<const fs::path> configured,
                 const Environment& variables, Watch& watch);

}  // namespace reprise
