// A SKILL.md by the Agent Skills specification, read leniently.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// `what()` is the reason, without the path.
class UnusableSkill : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct SkillHeader {
  std::string name;         ///< On one line.
  std::string description;  ///< On one line.
  bool one_shot = false;    ///< `disable-model-invocation: true`
  /// False if a host's stricter reader may have dropped the file.
  bool well_formed = true;
  std::vector<std::string> warnings;
};

struct SkillFile {
  SkillHeader header;
  std::string body;
  bool crlf = false;
};

/// Throws UnusableSkill when there is no description. `folder_name` stands in for a missing name.
SkillFile parse_skill(std::string_view bytes, std::string_view folder_name);

/// Also throws it for a file that cannot be read.
SkillFile read_skill(const std::filesystem::path& path);

}  // namespace reprise
