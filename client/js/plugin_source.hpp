#pragma once

#include <string_view>

namespace reprise {

/// opencode/plugin.js with all that it imports, as one module.
std::string_view opencode_plugin_source();

}  // namespace reprise
