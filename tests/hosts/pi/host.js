import { editedFile, TODOS } from "../work.js";
import { Pi } from "./driver.js";

export default {
  title: "pi",
  make: (t) => new Pi(t),
  // pi has neither todos nor subagents, so the examples that come with it give it both.
  settings: { examples: ["todo.ts", "subagent"] },
  underWay: "pending",
  work: (agent) => [
    ...TODOS.map(([text]) => ({ tool: "todo", args: { action: "add", text } })),
    { tool: "todo", args: { action: "toggle", id: 1 } },
    { tool: "write", args: { path: editedFile(agent), content: "x" } },
  ],
  headless: (agent, prompt) => [agent.program, agent.cli, "-p", prompt],
  tool: (name, args) => ({ tool: `reprise_${name}`, args }),
};
