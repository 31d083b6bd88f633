#pragma once

#include <string_view>

namespace reprise {

/// summary-prompt.txt, which is built in.
std::string_view default_summary_prompt();

}  // namespace reprise
