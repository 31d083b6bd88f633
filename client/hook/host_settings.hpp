// What Claude Code, Codex and Gemini CLI have in their own settings. It is only ever read here.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "proto/json.hpp"
#include "proto/paths.hpp"

namespace reprise {

namespace fs = std::filesystem;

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
