import { todos } from "../work.js";
import { Codex } from "./driver.js";

export default {
  title: "Codex",
  make: (t) => new Codex(t),
  settings: { "tools.update_plan.enabled": true },
  work: (agent) => [
    { tool: "update_plan", args: { plan: todos("step") } },
    agent.shell(
      "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: parser.c\n+x\n*** End Patch\nEOF",
    ),
  ],
  tool: (tool, args) => ({ namespace: "mcp__reprise", tool, args }),
};
