#pragma once

#include "proto/os/paths.hpp"

namespace reprise {

inline fs::path claude_folder() {
  return locate("$CLAUDE_CONFIG_DIR|~/.claude");
}
inline fs::path codex_folder() {
  return locate("$CODEX_HOME|~/.codex");
}
inline fs::path gemini_folder() {
  return locate("$GEMINI_CLI_HOME/.gemini|~/.gemini");
}
inline fs::path lectic_data_folder() {
  return folder_from_environment("LECTIC_DATA", data_home() / "lectic");
}

}  // namespace reprise
