// The two ways to turn Reprise off.
#pragma once

#include "base/os/environment.hpp"
#include "config/host_profile.hpp"
#include "config/settings.hpp"

namespace reprise {

/// Whether `REPRISE` is `off`, in any letter case.
bool is_switched_off(const Environment& variables);

/// The same for a program that `host` has started. A shared server's variables do not count.
bool is_switched_off(const Environment& variables, const HostProfile& host);

/// Whether `off.folders` has `directory`, by that path or by its real one.
bool is_off_in(const Settings& settings, const fs::path& directory);

}  // namespace reprise
