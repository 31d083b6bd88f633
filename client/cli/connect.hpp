// Puts Reprise into a host's configuration, and takes it out again.
#pragma once

#include <string>
#include <vector>

#include "client/cli/terminal.hpp"

namespace reprise {

/// Both throw for a host that they do not know, before they change anything.
void connect_hosts(Page& page, const std::vector<std::string>& hosts);

/// With no host named, from all.
void disconnect_hosts(Page& page, const std::vector<std::string>& hosts);

}  // namespace reprise
