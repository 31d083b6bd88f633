#pragma once

#include <string>

#include "client/lib/client.hpp"

namespace reprise {

/// Why there was no answer, in the daemon's own words if it cannot start, and what waits for it.
std::string diagnose(const Unavailable& error);

}  // namespace reprise
