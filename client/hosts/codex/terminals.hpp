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

/// In the shared server, only that of the one terminal in the session's folder.
std::optional<std::string> ticket_of_session(const HookEvent& event);

void avoid_shared_server(std::vector<std::string>& command);

}  // namespace reprise::hosts::codex
