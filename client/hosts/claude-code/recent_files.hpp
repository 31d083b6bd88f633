// At a compaction, Claude Code goes back to the five newest of the files that it has used since it
// started, and adds their folders' instructions again. This foresees which those are.
#pragma once

#include <string>
#include <vector>

#include "client/transcript/files.hpp"
#include "proto/events.hpp"

namespace reprise::hosts::claude_code {

/// A file of instructions, and the file for whose sake the host added it.
struct AddedFile {
  std::string path;
  std::string cause;
};
BOOST_DESCRIBE_STRUCT(AddedFile, (), (path, cause))

struct RecentFiles {
  std::vector<std::string> used;  ///< The latest last.
  std::vector<AddedFile> added;

  void note_use(const std::string& file);
  void note_instructions(const std::string& file);

  /// The instructions that a compaction would add again.
  [[nodiscard]] Events restored(const Files& files) const;
};
BOOST_DESCRIBE_STRUCT(RecentFiles, (), (used, added))

}  // namespace reprise::hosts::claude_code
