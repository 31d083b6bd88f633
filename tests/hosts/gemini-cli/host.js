import { installed } from "../driver.js";
import { editedFile } from "../work.js";
import { GeminiCli, PROGRAM } from "./driver.js";

export default {
  title: "Gemini CLI",
  instructions: "GEMINI.md",
  typesSlowly: true,
  make: (t) => new GeminiCli(t),
  lacksTodos: true,
  work: (agent) => [{ tool: "write_file", args: { file_path: editedFile(agent), content: "x" } }],
  headless: (_, prompt) => ["node", installed(PROGRAM), "-p", prompt],
  tool: (name, args) => ({ tool: `mcp_reprise_${name}`, args }),
};
