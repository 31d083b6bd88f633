// Which pins a tool call matches. It needs no daemon: that keeps a copy of them in a file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "config/tool_calls.hpp"
#include "proto/pin_methods.hpp"

namespace reprise {

/// A pin with a trigger.
struct Rule {
  std::int64_t id = 0;
  std::string name;
  std::string text;
  bool blocks = false;
  bool is_shared = false;
};

/// What a call would start and change.
class CallEffects {
 public:
  explicit CallEffects(const CallSubject& call);

  [[nodiscard]] bool empty() const { return commands_.empty() && files_.empty(); }
  [[nodiscard]] bool starts(std::string_view pattern) const;
  /// A relative pattern starts at the root of any worktree of `project`, or of any project if that
  /// is empty.
  [[nodiscard]] bool changes(std::string_view pattern, const fs::path& project) const;

 private:
  struct File {
    fs::path path;
    fs::path root;  ///< Of the project that it is in.
    std::string repository;
  };

  void add_command(const CommandWords& words);
  void add_file(const fs::path& path);

  fs::path home_;
  std::vector<std::string> commands_;
  std::vector<File> files_;
};

/// Of the user's in `rules_file`, and of the repository's. `session` has its `directory`.
std::vector<Rule> rules_matching(const fs::path& rules_file, const SessionRef& session,
                                 const CallSubject& call);

}  // namespace reprise
