// What Copilot gives a hook on stdin.
#pragma once

#include "client/hook/hook_input.hpp"

namespace reprise::hosts::copilot {

/// VS Code runs the hooks in Copilot's folder too.
bool is_foreign_call(const HookInput& input);

/// Gives the event and its fields the names that HookSession knows them by.
void translate(HookInput& input, const Environment& variables);

}  // namespace reprise::hosts::copilot
