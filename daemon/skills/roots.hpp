// Which folders hold the skills of a working directory.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "base/os/watch.hpp"
#include "daemon/skills/root.hpp"
#include "proto/fact.hpp"

namespace reprise {

/// Who looks for skills, and from where.
struct SearchScope {
  std::string directory;
  std::string host;
  HostSetup setup;
  bool trusted = true;  ///< Otherwise the project's folders are not searched.

  bool operator==(const SearchScope&) const = default;

  [[nodiscard]] Environment variables() const;
};

/// The host's own finds, the project's folders, `configured`, which is `skills.paths`, the user's
/// and the plugins'.
Roots find_roots(const SearchScope& scope, std::span<const fs::path> configured, Watch& watch);

}  // namespace reprise
