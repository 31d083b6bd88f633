import { editedFile } from "../work.js";
import { GeminiCli } from "./driver.js";

export default {
  title: "Gemini CLI",
  instructions: "GEMINI.md",
  typesSlowly: true,
  make: (t) => new GeminiCli(t),
  lacksTodos: true,
  work: (agent) => [{ tool: "write_file", args: { file_path: editedFile(agent), content: "x" } }],
  tool: (name, args) => ({ tool: `mcp_reprise_${name}`, args }),
};
