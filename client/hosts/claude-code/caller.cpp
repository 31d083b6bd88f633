#include "client/hosts/claude-code/caller.hpp"

#include <string>

#include "base/text/lines.hpp"

namespace reprise::hosts::claude_code {

bool is_foreign_call(const HookInput& input) {
  if (!member(input.value, "cursor_version").is_null()) return true;
  // The others give each event a time, which Claude Code does not. Should it begin to, it is still
  // known by its transcript, which is projects/PROJECT/SESSION.jsonl.
  const fs::path transcript = input.field("transcript_path");
  return !member(input.value, "timestamp").is_null() &&
         transcript.parent_path().parent_path().filename() != "projects";
}

bool saves_nothing(const Hook& hook, const HookInput& input) {
  const HookEvent& event = hook.event;
  const std::string skips =
      ascii_lower(trim(event.variables("CLAUDE_CODE_SKIP_PROMPT_HISTORY").value_or("")));
  if (skips == "1" || skips == "true" || skips == "yes" || skips == "on") return true;
  // That variable is only a hint: older hosts lack it, and one that saves may have inherited it.
  if (!event.variables("CLAUDE_CODE_STARTER_SAVES_NOTHING") &&
      hook.files.exists(input.field("transcript_path")))
    return false;
  const std::int64_t host =
      parse_count(event.variables("CLAUDE_PID").value_or("")).value_or(event.host_process);
  const std::string flag = '\0' + std::string("--no-session-persistence") + '\0';
  return event.arguments_of(static_cast<int>(host)).find(flag) != std::string::npos;
}

}  // namespace reprise::hosts::claude_code
