#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "proto/problem.hpp"

namespace reprise {

/// A folder to search for skills.
struct Root {
  std::filesystem::path folder;
  std::string source;
  std::string plugin;  ///< The host's plugin that it belongs to, if any.
  bool in_project = false;
  /// Someone named this folder, so it may be one skill. In a standard folder, a stray SKILL.md
  /// must not hide the skills beside it.
  bool named = false;
  std::string built_in;  ///< A folder in it that is left to its host.
  std::string project;   ///< The real path of the project that it is in, if it is in the project.
};

struct Roots {
  std::vector<Root> roots;  ///< The first skill found with a name wins.
  std::vector<Problem> problems;
};

}  // namespace reprise
