#include "config/switch.hpp"

#include <string>

#include "base/os/ancestry.hpp"
#include "base/os/process.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"

namespace reprise {
namespace {

/// By the nearest of the host's processes above this one, since a model may start another.
bool runs_in_shared_server(const HostProfile& host) {
  if (host.shared_server_flag.empty()) return false;
  for (ProcessId process = parent_process_id(); process > 1; process = parent_of(process)) {
    const std::string words = arguments_of(process);
    if (fs::path(words.substr(0, words.find('\0'))).filename() == host.program)
      return words.find('\0' + std::string(host.shared_server_flag) + '\0') != std::string::npos;
  }
  return false;
}

}  // namespace

bool is_switched_off(const Environment& variables) {
  return ascii_lower(trim(variables("REPRISE").value_or(""))) == "off";
}

bool is_switched_off(const Environment& variables, const HostProfile& host) {
  return is_switched_off(variables) && !runs_in_shared_server(host);
}

bool is_off_in(const Settings& settings, const fs::path& directory) {
  if (settings.off.folders.empty()) return false;
  std::error_code gone;
  return settings.off.covers(directory) || settings.off.covers(fs::canonical(directory, gone));
}

}  // namespace reprise
