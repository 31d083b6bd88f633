// How the host that has started this program is being run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/os/clock.hpp"
#include "config/host_profile.hpp"

namespace reprise {

/// A run of a host's program on a terminal.
struct HostTerminal {
  std::vector<std::string> arguments;
  fs::path directory;
  Timestamp began = 0;
  Environment variables;
};

bool runs_in_shared_server(const HostProfile& host);

/// If this program runs in the shared server of `host`, the runs that have that server's folder.
std::vector<HostTerminal> terminals_of_shared_server(const HostProfile& host);

/// By the host's arguments and its input. Nothing if its profile or the system does not tell.
std::optional<bool> is_run_attended(const HostProfile& host);

}  // namespace reprise
