#include "client/cli/connect.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "client/cli/connect_opencode.hpp"
#include "config/names.hpp"
#include "proto/utf8.hpp"

namespace reprise {
namespace {

struct Connector {
  std::string_view host;
  void (*connect)(Page&);
  void (*disconnect)(Page&);
};

constexpr std::array connectors{Connector{"opencode", connect_opencode, disconnect_opencode}};

std::string known_hosts() {
  std::vector<std::string> hosts;
  hosts.reserve(connectors.size());
  for (const Connector& connector : connectors) hosts.emplace_back(connector.host);
  return join(hosts);
}

std::vector<Connector> connectors_of(const std::vector<std::string>& hosts) {
  std::vector<Connector> chosen;
  for (const std::string& host : hosts) {
    const auto* connector = std::ranges::find(connectors, ascii_lower(host), &Connector::host);
    if (connector == connectors.end()) {
      throw std::runtime_error(
          fmt::format("unknown host \"{}\"; the hosts are: {}", host, known_hosts()));
    }
    chosen.push_back(*connector);
  }
  return chosen;
}

}  // namespace

void connect_hosts(Page& page, const std::vector<std::string>& hosts) {
  if (hosts.empty()) throw std::runtime_error("name a host to connect: " + known_hosts());
  for (const Connector& connector : connectors_of(hosts)) connector.connect(page);
}

void disconnect_hosts(Page& page, const std::vector<std::string>& hosts) {
  const std::vector<Connector> chosen =
      hosts.empty() ? std::vector(connectors.begin(), connectors.end()) : connectors_of(hosts);
  for (const Connector& connector : chosen) connector.disconnect(page);
}

}  // namespace reprise
