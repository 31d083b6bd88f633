import { editedFile, MCP_SERVER, todos } from "../work.js";
import { GeminiCli } from "./driver.js";

export default {
  title: "Gemini CLI",
  make: (t) => new GeminiCli(t),
  work: (agent) => [
    { tool: "write_todos", args: { todos: todos("description") } },
    { tool: "write_file", args: { file_path: editedFile(agent), content: "x" } },
  ],
  mcp: () => ({
    settings: { mcpServers: { reprise: MCP_SERVER } },
    call: (tool, args) => ({ tool: `mcp_reprise_${tool}`, args }),
  }),
};
