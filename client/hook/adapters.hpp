// One adapter for each host. It reports the hook's event, and prints what the host is to inject.
// It may throw: the hook then prints no more, and still exits with 0.
#pragma once

#include <string_view>

#include "client/lib/client.hpp"

namespace reprise::hook {

void lectic(Client& client, std::string_view event);

/// A line of its own in what the `:compact[]` macro expands to.
inline constexpr std::string_view lectic_compact_marker = "<reprise-compact/>";

}  // namespace reprise::hook
