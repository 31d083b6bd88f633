#pragma once

#include <string>
#include <vector>

namespace reprise {

/// A skill as it was at one moment: all that is needed to give it to a model, now or later.
struct SkillCopy {
  std::string name;
  std::string path;    ///< The real path of its SKILL.md, which identifies it.
  std::string folder;  ///< The real path of its folder.
  std::string body;
  std::vector<std::string> scripts;  ///< Executable files, relative to the folder and sorted.
  std::vector<std::string> files;    ///< The other files.
  bool one_shot = false;
  bool crlf = false;  ///< The file has Windows line ends, though `body` never does.

  bool operator==(const SkillCopy&) const = default;
};

}  // namespace reprise
