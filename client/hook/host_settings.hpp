// What Claude Code, Codex and Gemini CLI have in their own settings. It is only ever read here.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "proto/json.hpp"
#include "proto/paths.hpp"

namespace reprise {

namespace fs = std::filesystem;

/// JSON with spaces in place of its comments, so that each value and each line stays where it was.
/// Boost.JSON 1.81 can skip comments, but reads on past one that ends in two stars and a slash.
std::string with_blank_comments(std::string_view text);

/// A JSON file, which may have comments, or a TOML file as JSON. Null if it is missing or unusable.
json::value read_host_settings(const fs::path& file);

struct SkillPolicy {
  std::vector<std::string> disabled;
  bool trusted = true;  ///< False only if the user has told the host not to trust the directory.
};

SkillPolicy claude_policy(const fs::path& directory);
SkillPolicy codex_policy(const fs::path& directory);
SkillPolicy gemini_policy(const fs::path& directory);

}  // namespace reprise
