import { editedFile } from "../work.js";
import { Cline } from "./driver.js";

export default {
  title: "Cline",
  lacksTodos: true,
  lacksRewind: true,
  showsNoLines: true,
  make: (t) => new Cline(t),
  // A GPT model gets this tool in place of `editor`.
  work: (agent) => [
    {
      tool: "apply_patch",
      args: { input: `*** Begin Patch\n*** Add File: ${editedFile(agent)}\n+x\n*** End Patch` },
    },
  ],
  headless: (agent, prompt) => [agent.program, "--act", prompt],
  tool: (name, args) => ({ tool: `reprise_${name}`, args }),
};
