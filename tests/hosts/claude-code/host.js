import { editedFile, TODOS } from "../work.js";
import { ClaudeCode } from "./driver.js";

export default {
  title: "Claude Code",
  instructions: "CLAUDE.md",
  make: (t) => new ClaudeCode(t),
  settings: {
    env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" },
    permissions: {
      allow: ["Bash", "Read", "Agent", "Skill", "Write", "Edit", "mcp__reprise"],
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
  headless: (agent, prompt) => [agent.program, "-p", prompt],
  tool: (name, args) => ({ tool: `mcp__reprise__${name}`, args }),
};
