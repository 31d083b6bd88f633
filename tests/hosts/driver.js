// What the drivers of Claude Code, Codex and Gemini CLI share, so that one test can run on each.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, PATIENCE, Sandbox, SOURCE } from "../support/sandbox.js";

/** A program from a platform's package: the install scripts would run it in the real home. */
export function installed(path) {
  const file = join(SOURCE, "tests/node_modules", path);
  assert.ok(existsSync(file), `${path} is not installed; run ./dev test`);
  return file;
}

/**
 * A subclass has `host`, `skillRoot`, `configFolder`, and the builders of steps: `loadSkill(name)`,
 * `shell(command, tokens)`, `filler()`, `full()`, `subagent(steps, type, conclusion)` and, if the
 * host has jobs, `background(command)`. Scripts may be nested.
 * Write the skills before the first `say`, which starts the host.
 */
export class Driver {
  /** The running host, if any. `output` gathers what it prints. */
  process;
  /** Where the host is started, if not in the project's own folder. */
  directory;

  constructor(t, model, env) {
    this.model = model;
    this.box = new Sandbox(t, env);
    this.box.atClose(async () => {
      await this.restart();
      model.close();
    });
  }

  /** Any other option goes into the host's settings. */
  async configure({ connect = true, ...settings } = {}) {
    this.writeSettings(await this.model.listen(), settings);
    if (connect) await this.box.reprise("connect", this.host);
    return this;
  }

  /** Sends a prompt to the living session, and returns the turns and summaries that it causes. */
  say(script = [], { prompt = "Please go on." } = {}) {
    return this.during(script, () => this.send(prompt));
  }

  /** The user loads a skill. */
  invoke(name, args = "", script = []) {
    return this.say(script, { prompt: `${this.skillPrefix}${name} ${args}`.trim() });
  }

  /** Ends the host as a user would, so that the next `say` resumes the session. */
  async restart() {
    const child = this.process;
    if (!child) return;
    const timer = setTimeout(() => child.kill("SIGKILL"), PATIENCE);
    this.quit();
    await child.ended;
    clearTimeout(timer);
    this.process = undefined;
  }

  quit() {
    this.process.stdin.end();
  }

  async during(script, action) {
    const from = this.model.requests.length;
    this.model.script = script.flat(Infinity);
    if (!this.process) await this.start();
    await action();
    assert.deepEqual(this.model.script, [], "the model was not asked for every step");
    return this.model.requests.slice(from).filter(({ kind }) => kind !== "other");
  }

  /** Runs one of the host's own subcommands, which must succeed. */
  async run(...args) {
    const { code, stdout, stderr } = await this.box.run(this.program, args);
    assert.equal(code, 0, stdout + stderr);
  }

  launch(program, args) {
    const cwd = this.directory ?? this.box.project;
    const child = spawn(program, args, { env: this.box.env, cwd });
    Object.assign(child, { output: "", errors: "", ended: once(child, "exit") });
    child.stdout.setEncoding("utf8").on("data", (text) => (child.output += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (child.errors += text));
    child.stdin.on("error", () => {});
    this.process = child;
  }

  /** Like `eventually`, but each request to the model renews the patience: scripts can be long. */
  async until(check) {
    const child = this.process;
    for (;;) {
      const requests = this.model.requests.length;
      const moved = () =>
        check() || child.exitCode !== null || this.model.requests.length > requests;
      const inTime = await eventually(moved).catch(() => false);
      const result = check();
      if (result) return result;
      const printed = `${child.output.slice(-3000)}\n${child.errors.slice(-3000)}`;
      assert.ok(inTime && child.exitCode === null, `${this.host} is stuck or gone:\n${printed}`);
    }
  }

  /** Writes a line of JSON, and returns the first line printed after it that `accepts`. */
  exchange(message, accepts) {
    const child = this.process;
    const from = child.output.lastIndexOf("\n") + 1;
    child.stdin.write(`${JSON.stringify(message)}\n`);
    const lines = () => child.output.slice(from).split("\n").slice(0, -1);
    return this.until(() =>
      lines()
        .map((line) => JSON.parse(line))
        .find(accepts),
    );
  }
}
