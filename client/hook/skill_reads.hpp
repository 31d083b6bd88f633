// For a model with no tool that loads a skill, reading its SKILL.md is the load.
#pragma once

#include <filesystem>
#include <vector>

#include "proto/json.hpp"

namespace reprise {

/// The SKILL.md files that a tool call prints, by `command` or by `file_path`. A call that writes,
/// edits or only searches one does not count. Relative paths start at `directory`.
std::vector<std::filesystem::path> skill_files_read(std::string_view tool,
                                                    const json::value& arguments,
                                                    std::filesystem::path directory);

}  // namespace reprise
