#pragma once

#include "client/lib/client.hpp"

namespace reprise {

/// Serves the Model Context Protocol on standard input and output, until the input ends.
void serve_mcp(Client& client);

}  // namespace reprise
