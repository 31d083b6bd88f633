import { todos } from "../work.js";
import { Codex, scriptOf } from "./driver.js";

export default {
  title: "Codex",
  make: (t) => new Codex(t),
  encryptsSummary: true,
  settings: { "tools.update_plan.enabled": true },
  work: (agent) => [
    agent.use("update_plan", { plan: todos("step") }),
    agent.patch("*** Begin Patch\n*** Add File: parser.c\n+x\n*** End Patch"),
  ],
  headless: (agent, prompt) => [agent.program, "exec", "--skip-git-repo-check", prompt],
  tool: (tool, args) => scriptOf(`mcp__reprise__${tool}`, args),
};
