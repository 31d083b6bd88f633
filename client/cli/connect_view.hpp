// Shows an edit of a host's file before it is made, or in place of making it.
#pragma once

#include "client/cli/terminal.hpp"
#include "client/connect/connector.hpp"

namespace reprise {

/// One line, with the file's name.
void name_edit(Page& page, const Connector& connector, const Edit& edit, const char* if_unchanged);

/// The same, and then the lines that change. For a read-only file, what to paste into it.
void show_edit(Page& page, const Connector& connector, const Edit& edit, const char* if_unchanged);

}  // namespace reprise
