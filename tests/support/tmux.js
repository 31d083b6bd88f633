// One program on a terminal, whose screen can be read.
import assert from "node:assert/strict";
import { eventually } from "./sandbox.js";

export class Tmux {
  #box;
  #socket;

  constructor(box, name = "tmux") {
    this.#box = box;
    this.#socket = `${box.root}/${name}`;
  }

  run(...args) {
    return this.#box.run("tmux", ["-S", this.#socket, ...args]);
  }

  async start(command, columns = 120, rows = 100) {
    await this.run("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, "env", ...command);
  }

  async stop() {
    const pid = Number((await this.run("display-message", "-p", "#{pane_pid}")).stdout);
    if (pid) process.kill(pid, "SIGTERM");
    await eventually(async () => (await this.run("has-session")).code !== 0);
  }

  /** With the option `-e`, it has the escapes for colours. */
  async screen(...options) {
    return (await this.run("capture-pane", "-p", ...options)).stdout;
  }

  /** Resolves with the screen once it matches `pattern`. */
  async shows(pattern) {
    let screen;
    await eventually(async () => pattern.test((screen = await this.screen()))).catch(() => {});
    assert.ok(pattern.test(screen), `the screen never showed ${pattern}:\n${screen}`);
    return screen;
  }
}
