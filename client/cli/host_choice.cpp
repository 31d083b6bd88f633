#include "client/cli/host_choice.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/os/process.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"

namespace reprise {

bool is_installed(const HostProfile& host) {
  std::error_code error;
  return is_runnable(std::string(host.program)) || fs::is_directory(locate(host.folder), error);
}

const Connector& connector_of(std::string_view host) {
  for (const Connector* connector : all_connectors()) {
    if (connector->profile->name == ascii_lower(host)) return *connector;
  }
  throw std::runtime_error(
      fmt::format("unknown host \"{}\"; the hosts are: {}", host, comma_separated(known_hosts())));
}

std::vector<HostState> hosts_here() {
  std::vector<HostState> hosts;
  for (const Connector* connector : all_connectors()) {
    HostState host{connector->profile};
    try {
      host.is_connected = connector->disconnect().changes();
      if (host.is_connected) host.obstacles = connector->obstacles();
      if (host.is_connected && connector->connect().changes()) {
        host.obstacles.push_back({"its settings are not as this Reprise would write them",
                                  fmt::format("Run `reprise connect {}`.", host.profile->name)});
      }
    } catch (const std::runtime_error& error) {
      host.obstacles.push_back({error.what(), "Mend that file."});
    }
    if (host.is_connected || is_installed(*host.profile)) hosts.push_back(std::move(host));
  }
  return hosts;
}

}  // namespace reprise
