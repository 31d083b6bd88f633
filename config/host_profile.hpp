// What sets one host apart from another, as data. It is all that the daemon knows of a host.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/environment.hpp"
#include "config/settings.hpp"
#include "proto/fact.hpp"
#include "proto/json.hpp"

namespace reprise {

/// A folder in which a host looks for skills.
struct SkillFolder {
  std::string_view source;  ///< What `reprise skills` calls it.
  /// A relative path is in the project. Any other is the user's, as `locate` reads it.
  std::string_view place;
  /// A folder in it where the host unpacks skills of its own, which suit no other host.
  std::string_view built_in;
};

/// A folder that holds the skills of one of a host's plugins.
struct PluginFolder {
  std::string source;
  std::string plugin;
  fs::path folder;
};

/// What the search for a host's plugins is given.
struct PluginSearch {
  fs::path host_folder;
  std::span<const fs::path> project;  ///< The working directory, then its parents in the project.
  std::function<json::value(const fs::path&)> read_json;  ///< Null for a missing or bad file.
};

enum class ToolRole : std::uint8_t {
  shell,        ///< Its argument is a command line.
  editor,       ///< Its argument is the path of a file to change.
  reader,       ///< Its argument is the path of a file to read.
  patcher,      ///< Its argument is a patch, with a `*** Update File:` line for each file.
  todo_list,    ///< Its argument is the whole todo list.
  todo_change,  ///< It adds or changes one todo, by `subject` and `status`. Its argument is the id.
  todo_sql,     ///< Its argument is SQL, which may change a table of todos.
  special,      ///< A hook is to run for it, though it means nothing for the task.
};

/// One of a host's tools whose calls Reprise follows.
struct Tool {
  std::string_view name;
  ToolRole role = ToolRole::special;
  std::string_view argument;
};

/// Text in a skill's file that the host replaces as it loads the skill.
struct Placeholder {
  std::string_view start;
  /// About how many characters take its place. Unset: the path of the skill's folder does.
  std::optional<std::int64_t> characters;
  bool begins_word = false;  ///< It counts only after white space.
};

/// A host brings back the start of each skill that it loaded, newest first. In characters.
struct Restores {
  std::int64_t each = 0;
  std::int64_t in_all = 0;
  std::int64_t cut_note = 0;  ///< The note that ends a longer skill, and counts towards `each`.
  std::span<const Placeholder> placeholders;
};

/// A host takes only so much from one hook, and Reprise is given only so many hooks.
struct Cap {
  std::int64_t characters = 0;
  std::int64_t hooks = 0;
  std::int64_t tokens_in_all = 0;
};

/// The sentences of a payload that depend on the host's tools.
struct Wording {
  std::string_view how_to_load = "To use one, load it by its name.";
  std::string_view how_to_search = "Search the skills by keyword to find them.";
  std::string_view tool_note;     ///< Comes with each skill, to translate the tools that it names.
  std::string_view restore_note;  ///< Comes with each restored skill.
};

struct HostProfile {
  std::string_view name;     ///< On the wire and on the command line. Its folder here has it too.
  std::string_view title;    ///< On screen.
  std::string_view program;  ///< The host's command.
  std::string_view folder;   ///< Of its settings, as `locate` reads it.

  std::span<const SkillFolder> skill_folders;
  /// Among skills of one name, that of the lower rank wins. `.agents/skills` has `shared_rank`.
  int skill_rank = 0;
  std::vector<PluginFolder> (*find_plugins)(const PluginSearch&) = nullptr;
  /// Where in its `folder` it installs plugins that only it searches. Their skills count when read.
  std::string_view plugin_folder;
  /// The sources whose skills the host describes to the model by itself. Its first wins a name.
  std::span<const std::string_view> listed_sources;
  bool lists_group_folders = false;  ///< It also finds a skill that is more than one folder deep.

  CatalogMode catalog = CatalogMode::full;
  bool suggest = false;
  /// The model has no tool of Reprise's, so it is told each skill's file.
  bool loads_by_file = false;
  /// The host does not compact by itself, so Reprise runs a summarizer for it.
  bool needs_summarizer = false;
  /// How much of the model's window the host fills before it compacts, unless its adapter says.
  std::optional<std::int64_t> compacts_at_percent;
  Wording wording;

  /// The host's variables. One has the session's id in the shell that the model is given. Where
  /// there is none, `shell_mark` is set there. The third has the folder that a hook's session
  /// began in, where its own follows the model's `cd`.
  std::string_view session_variable;
  std::string_view shell_mark;
  std::string_view project_variable;
  /// The argument that makes `program` a server for the sessions of all terminals. What that starts
  /// has the variables of the first terminal, and nothing tells which one a session is in.
  std::string_view shared_server_flag;
  /// For a host that does not say whether a person attends: its arguments for a single prompt, and
  /// those with which an editor or another program drives it. Spaces part them.
  std::string_view one_prompt_flags;
  std::string_view server_flags;

  std::span<const Tool> tools;
  std::optional<Restores> restores;
  std::optional<Cap> cap;
  /// At a compaction it keeps the user's messages, but not the answers to them.
  bool drops_answers = false;
  bool restores_plan = false;  ///< The one that the user has approved.
  bool holds_calls = true;     ///< It lets a pin hold a tool call.
  bool hides_holds = false;    ///< Its screen does not show why a call was held.
  bool confirms = false;  ///< Its transcript shows what the first request after a compaction held.

  /// Null for a tool that is not followed.
  [[nodiscard]] const Tool* find_tool(std::string_view tool) const;

  /// False for a tool that changes files: what it echoes of one is no read.
  [[nodiscard]] bool may_show_files(std::string_view tool) const;
};

inline constexpr int shared_rank = 30;

/// For a host whose model can read files and run commands, but has no tool of Reprise's.
inline constexpr Wording wording_for_files{
    .how_to_load = "To use one, read the whole of its file.",
    .how_to_search = "The command `reprise skills --json WORD` finds them."};

/// In the order of client/hosts/CMakeLists.txt.
std::span<const HostProfile* const> all_profiles();

/// A generic profile for a host that has none.
const HostProfile& profile_of(std::string_view host);

/// What people call a host. One without a profile goes by its name.
std::string host_title(const std::string& host);

/// The set-up of a program with these `variables`: those of them that any profile's places name.
HostSetup setup_from(const Environment& variables);

/// The names of the hosts that have a profile.
std::vector<std::string> known_hosts();

}  // namespace reprise
