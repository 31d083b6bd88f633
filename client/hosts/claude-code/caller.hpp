// Other agents run the hooks in Claude Code's settings too, and imitate its input.
#pragma once

#include "client/hook/hook_input.hpp"

namespace reprise::hosts::claude_code {

/// Goes by the input alone: Claude Code inherits the variables of any agent whose shell it runs in.
bool is_foreign_call(const HookInput& input);

}  // namespace reprise::hosts::claude_code
