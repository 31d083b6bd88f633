// OpenCode loads each file in its `plugins` folder, so connecting is one file and no setting.
#pragma once

#include "client/cli/terminal.hpp"

namespace reprise {

void connect_opencode(Page& page);
void disconnect_opencode(Page& page);

}  // namespace reprise
