// Finds the skills under one root.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "daemon/skills/printout.hpp"
#include "daemon/skills/root.hpp"
#include "daemon/skills/skill_file.hpp"
#include "proto/os/watch.hpp"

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

Scan scan_root(const Root& root, Watch& watch);

}  // namespace reprise
