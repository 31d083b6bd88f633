// Codex's terminals run their sessions in one shared server, and give it none of their variables.
// Neither a hook's input nor the transcript names a session's terminal.
#pragma once

#include "client/hook/adapter.hpp"

namespace reprise::hosts::codex {

/// A session is taken to be in the terminal of its folder whose command names it, or else in the
/// last that began before it did, or else in the last.
bool is_in_terminal_that_is_off(const HookEvent& event);

/// Whether any terminal of the shared server has Reprise switched off.
bool has_terminal_that_is_off(const HookEvent& event);

}  // namespace reprise::hosts::codex
