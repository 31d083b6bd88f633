// The adapters' pure readers, which run a hundred times in the time of one scripted session.
#pragma once

#include <string_view>

namespace reprise::fuzz {

/// Reads `text` as a Lectic conversation, and as a shell script.
void hook_readers(std::string_view text);

}  // namespace reprise::fuzz
