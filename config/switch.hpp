// The two ways to turn Reprise off.
#pragma once

#include "base/os/environment.hpp"
#include "config/settings.hpp"

namespace reprise {

/// Whether `REPRISE` is `off`, in any letter case.
bool is_switched_off(const Environment& variables);

/// Whether `off.folders` has `directory`, by that path or by its real one.
bool is_off_in(const Settings& settings, const fs::path& directory);

}  // namespace reprise
