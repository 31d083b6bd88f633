#include "config/switch.hpp"

#include <algorithm>
#include <string>

#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "config/runs.hpp"

namespace reprise {

bool is_switched_off(const Environment& variables) {
  return ascii_lower(trim(variables("REPRISE").value_or(""))) == "off";
}

bool is_switched_off(const Environment& variables, const HostProfile& host) {
  return is_switched_off(variables) && !runs_in_shared_server(host);
}

bool OffSettings::covers(const fs::path& directory) const {
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    const std::string inside = (directory / "").lexically_normal();
    const std::string start = (folder / "").lexically_normal();
    const bool is_glob = start.find_first_of("*?[") != std::string::npos;
    return inside.starts_with(start) || (is_glob && matches_glob(start + '*', inside));
  });
}

bool is_off_in(const Settings& settings, const fs::path& directory) {
  if (settings.off.folders.empty()) return false;
  std::error_code gone;
  return settings.off.covers(directory) || settings.off.covers(fs::canonical(directory, gone));
}

}  // namespace reprise
