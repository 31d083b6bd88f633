// Settings of the form {"statusLine": {"type": "command", "command": COMMAND}}.
#pragma once

#include "client/connect/edit.hpp"

namespace reprise {

/// It never changes a status line that is the user's.
Rewriter json_status_line_rewriter();

}  // namespace reprise
