#pragma once
#include <string_view>

namespace reprise {

/// Serves the Model Context Protocol on standard input and output, until the input ends.
/// `host` is the one that has started it, if that is known.
void serve_mcp(std::string_view host, bool is_off);

}  // namespace reprise
