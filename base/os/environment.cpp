#include "base/os/environment.hpp"

#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>

#include "base/os/platform.hpp"

namespace reprise {

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Reprise never sets any.
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path folder_from_environment(const char* name, const fs::path& fallback) {
  const fs::path folder = environment(name).value_or("");
  return folder.is_absolute() ? folder : fallback;
}

std::vector<fs::path> search_path(const char* name) {
  const std::string list = environment(name).value_or("");
  std::vector<fs::path> folders;
  for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = std::min(list.size(), list.find(':', start));
    if (end > start) folders.emplace_back(list.substr(start, end - start));
  }
  return folders;
}

fs::path home_folder() {
  const fs::path home = folder_from_environment("HOME", {});
  return home.empty() ? registered_home().value_or("/") : home;
}

fs::path config_home() {
  return folder_from_environment("XDG_CONFIG_HOME", home_folder() / ".config");
}

fs::path data_home() {
  return folder_from_environment("XDG_DATA_HOME", home_folder() / ".local/share");
}

fs::path locate(std::string_view place, const Environment& variables) {
  while (!place.empty()) {
    const std::string_view choice = place.substr(0, place.find('|'));
    place.remove_prefix(std::min(place.size(), choice.size() + 1));
    const std::string_view start = choice.substr(0, choice.find('/'));
    const std::string name(start == "~" ? "HOME" : start.substr(1));
    fs::path folder = variables(name.c_str()).value_or("");
    if (start == "~" && !folder.is_absolute()) folder = home_folder();
    if (!folder.is_absolute()) continue;
    return choice == start ? folder : folder / choice.substr(start.size() + 1);
  }
  return {};
}

std::vector<fs::path> expand_pattern(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, ::globfree);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): that is so only with GLOB_TILDE.
  if (::glob(pattern.c_str(), GLOB_BRACE, nullptr, &found) != 0) return {};
  const std::span paths(found.gl_pathv, found.gl_pathc);
  return {paths.begin(), paths.end()};
}

bool matches_glob_exactly(const std::string& glob, const std::string& name) {
  return ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

bool matches_glob(const std::string& glob, const std::string& name) {
  return ::fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace reprise
