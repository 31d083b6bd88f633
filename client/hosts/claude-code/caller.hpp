// Who has run a hook, and how it was started.
#pragma once

#include "client/hook/hook_input.hpp"

namespace reprise::hosts::claude_code {

/// Other agents run the hooks in Claude Code's settings too, and imitate its input. This goes by
/// the input alone: Claude Code inherits the variables of any agent whose shell it runs in.
bool is_foreign_call(const HookInput& input);

/// Whether the host writes no transcript of this run. Its input names one all the same.
bool saves_nothing(const Hook& hook, const HookInput& input);

}  // namespace reprise::hosts::claude_code
