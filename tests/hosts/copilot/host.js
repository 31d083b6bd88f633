import { editedFile, TODOS } from "../work.js";
import { Copilot } from "./driver.js";

const sql = (query) => ({ tool: "sql", args: { description: "Plan", query } });

export default {
  title: "Copilot CLI",
  instructions: "AGENTS.md",
  make: (t) => new Copilot(t),
  settings: {},
  work: (agent) => [
    sql(`INSERT INTO todos (id, title) VALUES ('a', '${TODOS[0][0]}'), ('b', '${TODOS[1][0]}')`),
    sql(
      "UPDATE todos SET status = 'done' WHERE id = 'a'; " +
        "UPDATE todos SET status = 'in_progress' WHERE id = 'b'",
    ),
    { tool: "create", args: { path: editedFile(agent), file_text: "x\n" } },
  ],
  headless: (agent, prompt) => [agent.program, "--no-auto-login", "-p", prompt],
  tool: (name, args) => ({ tool: `reprise-${name}`, args }),
};
