// A SKILL.md by the Agent Skills specification, read leniently.
#pragma once

#include <filesystem>
#include <optional>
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
  std::string group;  ///< `metadata.namespace`
};

struct SkillFile {
  SkillHeader header;
  std::string body;
  bool crlf = false;
};

/// Throws UnusableSkill when there is no description. `folder_name` stands in for a missing name.
SkillFile parse_skill(std::string_view bytes, std::string_view folder_name);

/// What a host may give a model, which need not be a skill by the specification.
struct Instructions {
  std::string text;  ///< All of it, with line feeds.
  std::string body;  ///< Without its front matter, if it has any.
  std::string name;  ///< Empty unless the front matter has one.
  bool one_shot = false;
};

Instructions parse_instructions(std::string_view bytes);

/// Nothing for a file that cannot be read.
std::optional<Instructions> read_instructions(const std::filesystem::path& path);

/// Tells one body of a file from another.
std::string source_digest(std::string_view body);

/// Whether a skill's `agents/openai.yaml` keeps the model from choosing it unasked.
bool forbids_implicit_use(std::string_view yaml);

/// As `parse_skill`. It also throws for a file that cannot be read.
SkillFile read_skill(const std::filesystem::path& path);

}  // namespace reprise
