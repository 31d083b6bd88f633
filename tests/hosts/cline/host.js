import { editedFile } from "../work.js";
import { Cline } from "./driver.js";

export default {
  title: "Cline",
  lacksTodos: true,
  lacksRewind: true,
  make: (t) => new Cline(t),
  work: (agent) => [{ tool: "editor", args: { path: editedFile(agent), new_text: "x" } }],
  headless: (agent, prompt) => [agent.program, "--act", prompt],
  tool: (name, args) => ({ tool: `reprise_${name}`, args }),
};
