#include "client/hosts/claude-code/caller.hpp"

namespace reprise::hosts::claude_code {

bool is_foreign_call(const HookInput& input) {
  if (!member(input.value, "cursor_version").is_null()) return true;
  // The others give each event a time, which Claude Code does not. Should it begin to, it is still
  // known by its transcript, which is projects/PROJECT/SESSION.jsonl.
  const fs::path transcript = input.field("transcript_path");
  return !member(input.value, "timestamp").is_null() &&
         transcript.parent_path().parent_path().filename() != "projects";
}

}  // namespace reprise::hosts::claude_code
