#pragma once

namespace reprise {

/// Serves the Model Context Protocol on standard input and output, until the input ends.
void serve_mcp();

}  // namespace reprise
