import { editedFile, MCP_SERVER, TODOS } from "../work.js";
import { ClaudeCode } from "./driver.js";

export default {
  title: "Claude Code",
  make: (t) => new ClaudeCode(t, { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" }),
  settings: {
    permissions: {
      allow: ["Bash", "Skill", "Write", "Edit", "mcp__reprise"],
      defaultMode: "default",
    },
  },
  work: (agent) => [
    TODOS.map(([subject, status], index) => [
      { tool: "TaskCreate", args: { subject, description: "Do it." } },
      { tool: "TaskUpdate", args: { taskId: `${index + 1}`, status } },
    ]),
    { tool: "Write", args: { file_path: editedFile(agent), content: "x" } },
  ],
  mcp({ box }) {
    box.write("../.claude.json", JSON.stringify({ mcpServers: { reprise: MCP_SERVER } }));
    return { call: (tool, args) => ({ tool: `mcp__reprise__${tool}`, args }) };
  },
};
