// The four hosts that install from npm, behind one interface.
import { join } from "node:path";
import { ClaudeCode } from "./claude-code/driver.js";
import { Codex } from "./codex/driver.js";
import { GeminiCli } from "./gemini-cli/driver.js";
import { bash, FILLER, FULL, nativeSkill, OpenCode } from "./opencode/driver.js";

/** One session of OpenCode, with the methods of a Driver. */
class OpenCodeSession extends OpenCode {
  host = "opencode";
  skillRoot = ".opencode/skills";
  loadSkill = nativeSkill;
  shell = bash;
  filler = () => FILLER;
  full = () => [FULL];

  async say(script = []) {
    this.id ??= await (await this.start()).newSession();
    return super.say(this.id, script.flat(Infinity));
  }
}

const TODOS = [
  ["Write the parser", "completed"],
  ["Test the parser", "in_progress"],
];
const todos = (key, more) => TODOS.map(([text, status]) => ({ [key]: text, status, ...more }));
const path = (agent) => join(agent.box.project, "parser.c");

/** `work` is the steps that leave a half-done todo list and an edited file. */
export const HOSTS = [
  {
    title: "Claude Code",
    make: (t) => new ClaudeCode(t, { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" }),
    settings: {
      permissions: {
        allow: ["Bash", "Skill", "Write", "Edit", "mcp__reprise"],
        defaultMode: "default",
      },
    },
    work: (agent) => [
      TODOS.map(([subject], index) => [
        { tool: "TaskCreate", args: { subject, description: "Do it." } },
        { tool: "TaskUpdate", args: { taskId: `${index + 1}`, status: TODOS[index][1] } },
      ]),
      { tool: "Write", args: { file_path: path(agent), content: "x" } },
    ],
  },
  {
    title: "Codex",
    make: (t) => new Codex(t),
    settings: { "tools.update_plan.enabled": true },
    work: (agent) => [
      { tool: "update_plan", args: { plan: todos("step") } },
      agent.shell(
        "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: parser.c\n+x\n*** End Patch\nEOF",
      ),
    ],
  },
  {
    title: "Gemini CLI",
    make: (t) => new GeminiCli(t),
    work: (agent) => [
      { tool: "write_todos", args: { todos: todos("description") } },
      { tool: "write_file", args: { file_path: path(agent), content: "x" } },
    ],
  },
  {
    title: "OpenCode",
    make: (t) => new OpenCodeSession(t),
    work: (agent) => [
      { tool: "todowrite", args: { todos: todos("content", { priority: "high" }) } },
      { tool: "write", args: { filePath: path(agent), content: "x" } },
    ],
  },
];
