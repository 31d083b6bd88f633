#include "config/switch.hpp"

#include "base/text/lines.hpp"
#include "base/text/names.hpp"

namespace reprise {

bool is_switched_off(const Environment& variables) {
  return ascii_lower(trim(variables("REPRISE").value_or(""))) == "off";
}

bool is_off_in(const Settings& settings, const fs::path& directory) {
  if (settings.off.folders.empty()) return false;
  std::error_code gone;
  return settings.off.covers(directory) || settings.off.covers(fs::canonical(directory, gone));
}

}  // namespace reprise
