// Picks out the tool results that may show a skill. The daemon decides by their text whether they
// do, so this errs towards too many; it only spares it the results that have nothing to do with
// any.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/transcript/files.hpp"
#include "client/transcript/rows.hpp"
#include "proto/json.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

/// A call that speaks of skills, and whose result has not been read yet.
struct OpenCall {
  std::string id;
  std::vector<std::string> files;  ///< The text files that it names, as absolute paths or patterns.
};
BOOST_DESCRIBE_STRUCT(OpenCall, (), (id, files))

class SkillReads {
 public:
  /// `home` is what `~` stands for. `open` is kept from one hook to the next.
  SkillReads(const Files& files, fs::path home, std::optional<std::vector<OpenCall>>& open)
      : files_(files), home_(std::move(home)), open_(open) {}

  /// Notes a call of any tool, whose relative paths start at `directory`.
  void called(std::string_view id, std::string_view tool, const json::value& arguments,
              const fs::path& directory);

  /// The result of the call `id` as the model got it, if that may show a skill.
  std::optional<ContextItem> answered(std::string_view id, std::string text);

  /// The same for a text that answers no call, such as a file that a prompt has attached.
  std::optional<ContextItem> attached(std::string text, const json::value& origin,
                                      const fs::path& directory);

 private:
  void add_files(std::string_view script, fs::path& directory, int depth,
                 std::vector<std::string>& found) const;

  const Files& files_;
  fs::path home_;
  std::optional<std::vector<OpenCall>>& open_;
};

}  // namespace reprise
