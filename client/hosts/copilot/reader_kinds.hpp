#pragma once

#include <string_view>

namespace reprise::hosts::copilot {

/// Whether rows of this type are read, or known to be of no use.
bool is_known_type(std::string_view type);

}  // namespace reprise::hosts::copilot
