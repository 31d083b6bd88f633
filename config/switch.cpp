#include "config/switch.hpp"

#include <algorithm>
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

std::vector<std::string> null_ended_words(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t end = 0; (end = text.find('\0')) != std::string_view::npos;
       text.remove_prefix(end + 1))
    words.emplace_back(text.substr(0, end));
  return words;
}

Environment variables_of(const TerminalProcess& process) {
  return [all = null_ended_words(process.variables)](const char* name) {
    const std::string lead = std::string(name) + '=';
    const auto found =
        std::ranges::find_if(all, [&](const std::string& each) { return each.starts_with(lead); });
    return found == all.end() ? std::nullopt : std::optional(found->substr(lead.size()));
  };
}

}  // namespace

std::vector<HostTerminal> terminals_of_shared_server(const HostProfile& host) {
  if (!runs_in_shared_server(host)) return {};
  std::vector<HostTerminal> terminals;
  for (const TerminalProcess& process : terminal_processes(host.program)) {
    const Environment variables = variables_of(process);
    if (locate(host.folder, variables) != locate(host.folder)) continue;
    terminals.push_back({null_ended_words(process.arguments), process.directory, process.began,
                         is_switched_off(variables)});
  }
  return terminals;
}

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
