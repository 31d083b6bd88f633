// Which folders hold the skills of a working directory.
#pragma once

#include <filesystem>
#include <span>

#include "daemon/skills/root.hpp"
#include "daemon/skills/watch.hpp"

namespace reprise {

namespace fs = std::filesystem;

/// Each host's own folder. Where a variable moves one, the usual place is searched after it.
struct UserFolders {
  fs::path home;
  fs::path config;
  fs::path claude;
  fs::path codex;
  fs::path gemini;
  fs::path lectic_data;

  static UserFolders from_environment();
};

/// The git root of `directory`, else the directory, as a real path.
fs::path project_of(const fs::path& directory);

/// `configured` is `skills.paths`.
Roots find_roots(const fs::path& directory, std::span<const fs::path> configured,
                 const UserFolders& user, Watch& watch);

}  // namespace reprise
