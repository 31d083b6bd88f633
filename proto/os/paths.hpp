// Where Reprise keeps its things. client/js/paths.js follows the same rules.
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

struct Paths {
  fs::path socket;
  /// The user named the socket, so its folder is theirs to choose and need not be private.
  bool socket_is_explicit = false;
  fs::path state;  ///< The folder.
  fs::path settings;

  /// Without XDG_STATE_HOME, it follows a signpost, unless the usual state folder is the one in
  /// use.
  static Paths from_environment();

  /// If the state is not in its usual folder, leaves links to it and to the settings there, for a
  /// program that is started without the XDG variables. It may fail silently.
  void leave_signpost() const;

  /// The daemon listens here too, for callers that share its home but not its runtime folder.
  [[nodiscard]] fs::path second_socket() const { return state.parent_path() / "reprise.sock"; }
  [[nodiscard]] fs::path bookmark_copies() const { return state / "bookmarks"; }
  [[nodiscard]] fs::path bookmark_copy(std::string_view host, std::string_view id) const;

  [[nodiscard]] fs::path database() const { return state / "state.db"; }
  [[nodiscard]] fs::path lock() const { return state / "daemon.lock"; }
  [[nodiscard]] fs::path spool() const { return state / "spool"; }
  [[nodiscard]] fs::path awaited_version() const { return state / "awaited-version"; }
};

/// The paths that a shell makes of `pattern`, which may have braces and wildcards.
std::vector<fs::path> expand_pattern(const std::string& pattern);

/// Whether the shell-style `glob` matches `name`, in either letter case.
bool matches_glob(const std::string& glob, const std::string& name);

}  // namespace reprise
