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

}  // namespace reprise
