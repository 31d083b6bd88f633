#pragma once

#include <string_view>
#include <vector>

#include "client/connect/connector.hpp"

namespace reprise {

/// Its command is on PATH, or it has a folder of settings.
bool is_installed(const HostProfile& host);

/// In any letter case. Throws for a host that there is none for.
const Connector& connector_of(std::string_view host);

/// A host that is connected or installed.
struct HostState {
  const HostProfile* profile = nullptr;
  bool is_connected = false;
  std::vector<Obstacle> obstacles;  ///< Of one that is connected.
};

/// By their settings alone, so it runs nothing.
std::vector<HostState> hosts_here();

}  // namespace reprise
