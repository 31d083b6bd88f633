import { editedFile, todos } from "../work.js";
import { OPENCODE } from "./driver.js";
import { OpenCodeSession } from "./session.js";

export default {
  title: "OpenCode",
  instructions: "AGENTS.md",
  showsNoLines: true,
  make: (t) => new OpenCodeSession(t),
  work: (agent) => [
    { tool: "todowrite", args: { todos: todos("content", { priority: "high" }) } },
    { tool: "write", args: { filePath: editedFile(agent), content: "x" } },
  ],
  headless: (_, prompt) => [OPENCODE, "run", prompt],
  tool: (tool, args) => ({ tool, args }),
};
