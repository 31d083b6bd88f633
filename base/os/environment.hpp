// The process's variables, and the folders and patterns that a shell would expand.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

namespace fs = std::filesystem;

/// The variable's value, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

/// The variable's value if it is an absolute path, else `fallback`, as the XDG rules ask.
fs::path folder_from_environment(const char* name, const fs::path& fallback);

/// The folders in a variable such as PATH.
std::vector<fs::path> search_path(const char* name);

fs::path home_folder();

/// `$XDG_CONFIG_HOME` or its default.
fs::path config_home();

/// `$XDG_DATA_HOME` or its default.
fs::path data_home();

/// Looks up a variable: `environment`, or what stands in for another process's.
using Environment = std::function<std::optional<std::string>(const char* name)>;

/// Where a place such as "$EDITOR_HOME/notes|~/.editor/notes" is: the first alternative that begins
/// with `~`, or with a variable that holds an absolute path. Empty if there is none.
fs::path locate(std::string_view place, const Environment& variables = environment);

/// The paths that a shell makes of `pattern`, which may have braces and wildcards.
std::vector<fs::path> expand_pattern(const std::string& pattern);

/// Whether the shell-style `glob` matches `name`, in either letter case.
bool matches_glob(const std::string& glob, const std::string& name);

/// The same, where the letter case counts.
bool matches_glob_exactly(const std::string& glob, const std::string& name);

}  // namespace reprise
