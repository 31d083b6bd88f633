// One session of OpenCode, with the methods of a Driver.
import { renameSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { bash, FILLER, FULL, nativeSkill, OpenCode } from "./driver.js";

export class OpenCodeSession extends OpenCode {
  skillRoot = `.${this.host}/skills`;
  loadSkill = nativeSkill;
  shell = bash;
  filler = () => FILLER;
  full = () => [FULL];
  /** Known from the first message on. */
  sessionId;

  async #post(action, body, script = []) {
    this.sessionId ??= await (await this.start()).newSession();
    return this.post(this.sessionId, action, body, script.flat(Infinity));
  }

  /** `files` are attached as the screen attaches those that a prompt names with `@`. */
  say(script, { prompt = "Please go on.", files = [] } = {}) {
    const attached = files.map((file) => ({
      type: "file",
      mime: "text/plain",
      url: pathToFileURL(file).href,
    }));
    return this.#post("message", { parts: [{ type: "text", text: prompt }, ...attached] }, script);
  }

  /** The user runs a skill or a custom command. */
  invoke(command, args = "", script = []) {
    return this.#post("command", { command, arguments: args }, script);
  }

  /** The user types `!command`. */
  runByHand(command) {
    return this.#post("shell", { agent: "build", command });
  }

  messages() {
    return this.api("GET", `/session/${this.sessionId}/message`);
  }

  /** Undoes the last prompt and all that followed it. */
  async rewind() {
    const { info } = (await this.messages()).findLast((it) => it.info.role === "user");
    await this.#post("revert", { messageID: info.id });
  }

  /** The next `say` is in a copy of the session. */
  async fork() {
    this.sessionId = (await this.api("POST", `/session/${this.sessionId}/fork`, {})).id;
  }

  /** A session goes on in a renamed folder only in a git project, and once it has been moved. */
  async renameProject(directory) {
    await this.stop();
    renameSync(this.box.project, directory);
    this.box.project = directory;
    await this.start();
    const move = { sessionID: this.sessionId, destination: { directory } };
    await this.api("POST", "/experimental/control-plane/move-session", move);
  }

  read(filePath, range) {
    return { tool: "read", args: { filePath, ...range } };
  }

  subagent(steps, _type, text) {
    const args = { description: "Help", prompt: "Do the side task.", subagent_type: "general" };
    return [{ tool: "task", args }, ...steps, { text }];
  }
}

/** The host's own `[input, cached, output]` tokens of the session. */
export async function ownTotals(agent) {
  const { tokens } = await agent.api("GET", `/session/${agent.sessionId}`);
  const { input, output, reasoning, cache } = tokens;
  return [input + cache.read + cache.write, cache.read, output + reasoning];
}
