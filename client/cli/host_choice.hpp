#pragma once

#include <string_view>

#include "client/connect/connector.hpp"

namespace reprise {

/// Its command is on PATH, or it has a folder of settings.
bool is_installed(const HostProfile& host);

/// In any letter case. Throws for a host that there is none for.
const Connector& connector_of(std::string_view host);

}  // namespace reprise
