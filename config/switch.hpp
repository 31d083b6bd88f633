// The two ways to turn Reprise off.
#pragma once

#include <string>
#include <vector>

#include "base/os/clock.hpp"
#include "base/os/environment.hpp"
#include "config/host_profile.hpp"
#include "config/settings.hpp"

namespace reprise {

/// Whether `REPRISE` is `off`, in any letter case.
bool is_switched_off(const Environment& variables);

/// The same for a program that `host` has started. A shared server's variables do not count.
bool is_switched_off(const Environment& variables, const HostProfile& host);

/// A run of a host's program on a terminal.
struct HostTerminal {
  std::vector<std::string> arguments;
  fs::path directory;
  Timestamp began = 0;
  bool is_switched_off = false;
};

/// If this program runs in the shared server of `host`, the runs that have that server's folder.
std::vector<HostTerminal> terminals_of_shared_server(const HostProfile& host);

/// Whether `off.folders` has `directory`, by that path or by its real one.
bool is_off_in(const Settings& settings, const fs::path& directory);

}  // namespace reprise
