// For a model with no tool that loads a skill, reading its SKILL.md is the load.
#pragma once

#include <filesystem>
#include <vector>

#include "client/hook/tool_call.hpp"

namespace reprise {

/// The SKILL.md files that a tool call prints. A call that writes, edits or only searches one does
/// not count. `home` is what `~` stands for.
std::vector<fs::path> skill_files_read(const ToolCall& call, const fs::path& home);

}  // namespace reprise
