// Finds the skills under one root.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/os/file.hpp"
#include "base/os/watch.hpp"
#include "daemon/skills/output_lines.hpp"
#include "daemon/skills/root.hpp"
#include "daemon/skills/skill_file.hpp"

namespace reprise {

/// No body is kept: most skills are never loaded, and one that is gets read then.
struct FoundSkill {
  SkillHeader header;
  std::string path;  ///< Of its SKILL.md, as found.
  std::string real_path;
  Fingerprint fingerprint;
  bool in_group_folder = false;
  bool explicit_only = false;  ///< The model may not choose it. Once invoked, it is like any other.
};

struct Scan {
  std::vector<FoundSkill> skills;  ///< Shallowest first, then by path.
  /// By where the file really is, since symlinks may lead to it from several roots.
  std::map<std::filesystem::path, Problem> problems;
};

/// A scan, and what tells which of its parts are still true.
struct WatchedScan {
  /// Where one skill is from.
  struct Source {
    std::string real_folder;
    int depth = 0;
    FileStamp stamp{};
    std::shared_ptr<const Watch> watch;
  };

  Scan scan;
  std::vector<Source> sources;                       ///< One for each of `scan.skills`.
  std::vector<std::shared_ptr<const Watch>> others;  ///< Over the tree, and its unusable skills.
  bool is_on_network = false;

  [[nodiscard]] bool stale() const;
  [[nodiscard]] std::optional<std::uint64_t> changes() const { return others.front()->changes(); }
};

/// Reads only the skills that have changed since the `earlier` scan, which may be null.
WatchedScan scan_root(const Root& root, const WatchFactory& make_watch, const WatchedScan* earlier);

}  // namespace reprise
