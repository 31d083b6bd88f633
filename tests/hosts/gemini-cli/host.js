import { editedFile, todos } from "../work.js";
import { GeminiCli } from "./driver.js";

export default {
  title: "Gemini CLI",
  instructions: "GEMINI.md",
  typesSlowly: true,
  make: (t) => new GeminiCli(t),
  work: (agent) => [
    { tool: "write_todos", args: { todos: todos("description") } },
    { tool: "write_file", args: { file_path: editedFile(agent), content: "x" } },
  ],
  tool: (name, args) => ({ tool: `mcp_reprise_${name}`, args }),
};
