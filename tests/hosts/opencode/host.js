import { editedFile, todos } from "../work.js";
import { bash, FILLER, FULL, nativeSkill, OpenCode } from "./driver.js";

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

export default {
  title: "OpenCode",
  make: (t) => new OpenCodeSession(t),
  work: (agent) => [
    { tool: "todowrite", args: { todos: todos("content", { priority: "high" }) } },
    { tool: "write", args: { filePath: editedFile(agent), content: "x" } },
  ],
  mcp: () => ({ call: (tool, args) => ({ tool, args }) }),
};
