#include "client/hosts/copilot/input.hpp"

#include <cctype>

#include "client/hosts/copilot/host.hpp"

namespace reprise::hosts::copilot {

bool is_foreign_call(const HookInput& input) {
  return !member(input.value, "timestamp").is_number();  // VS Code gives the time as a text.
}

void translate(HookInput& input, const Environment& variables) {
  const bool is_child = !input.field("parentAgentId").empty();
  const std::string session(input.field(is_child ? "parentAgentId" : "sessionId"));
  // An MCP tool is called SERVER-TOOL.
  std::string tool(input.field("toolName"));
  if (const std::size_t dash = tool.rfind('-'); dash != std::string::npos)
    tool = "mcp_" + tool.substr(dash + 1);
  const json::object usual{
      {"session_id", session},
      {"agent_id", is_child ? input.field("agentId") : ""},
      {"agent_type", member(input.value, "agentType")},
      {"transcript_path",
       (locate(profile.folder, variables) / "session-state" / session / "events.jsonl").string()},
      {"tool_name", tool},
      {"tool_input", member(input.value, "toolArgs")}};
  input.value.as_object().insert(usual.begin(), usual.end());
  if (!input.event.empty())
    input.event.front() =
        static_cast<char>(std::toupper(static_cast<unsigned char>(input.event[0])));
}

}  // namespace reprise::hosts::copilot
