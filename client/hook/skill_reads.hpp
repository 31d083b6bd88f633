// For a model with no tool that loads a skill, reading its SKILL.md is the load.
#pragma once

#include <filesystem>
#include <vector>

#include "proto/json.hpp"

namespace reprise {

/// Enough of a shell's rules to tell commands and their words apart. Nothing is expanded or run.
std::vector<std::vector<std::string>> split_commands(std::string_view script);

/// The SKILL.md files that a tool call prints, by `command` or by `file_path`. A call that writes,
/// edits or only searches one does not count. Relative paths start at `directory`.
std::vector<std::filesystem::path> skill_files_read(std::string_view tool,
                                                    const json::value& arguments,
                                                    std::filesystem::path directory);

}  // namespace reprise
