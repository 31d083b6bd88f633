// Claude Code, Codex and Gemini CLI all take {"hooks": {"EVENT": [{"hooks": [HANDLER, ...]},
// ...]}}.
#pragma once

#include <string>
#include <string_view>

#include "client/connect/edit.hpp"
#include "proto/json.hpp"

namespace reprise {

/// A handler that runs `reprise-hook` with `arguments`. It exits with 0 even if that program is
/// gone, which to Gemini CLI would otherwise mean "block this prompt".
json::object hook_handler(std::string_view arguments, int timeout);

/// Whether a group runs Reprise's hook and nothing else.
bool is_own_group(const json::value& group);

/// `groups` makes an object with one group for each event. A group that is there already is not
/// touched or moved, and new ones go last: Codex knows a hook by its place and its definition.
Rewriter json_hooks_rewriter(json::object (*groups)());

}  // namespace reprise
