// The real Codex as an app server in a sandbox, with a mock model. It has its own defaults:
// a model that calls its tools from scripts, the newer subagents, and the provider's compaction.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Driver, installed } from "../driver.js";
import { MockResponses, SUBTASK } from "./mock.js";

const TARGET = `${{ x64: "x86_64", arm64: "aarch64" }[process.arch]}-unknown-linux-musl`;

/** Tokens of output that hold any skill of the tests. A command gets 10,000 unless it asks. */
const WHOLE = 50_000;

/** More tokens than the default model may have before a compaction. */
export const FULL = 260_000;

/** The code that calls one of Codex's tools from a script. */
export const callOf = (tool, args) => `tools.${tool}(${JSON.stringify(args)})`;

/** The step in which the model calls a tool from a script, and prints its result. */
export const scriptOf = (tool, args) => ({
  tool: "exec",
  input: `text(await ${callOf(tool, args)});`,
});

export class Codex extends Driver {
  host = "codex";
  skillRoot = ".agents/skills";
  skillPrefix = "$";
  /** "legacy" begins a transcript as older versions did. */
  historyMode;
  #calls = 0;
  #subagents = 0;
  #lastTurn;

  constructor(t, env) {
    super(t, new MockResponses(), { MOCK_API_KEY: "x", ...env });
    this.configFolder = join(this.box.home, ".codex");
    this.configFile = join(this.configFolder, "config.toml");
  }

  /** The keys of `settings` are dotted TOML keys. */
  writeSettings(url, settings) {
    const all = {
      model_provider: "mock",
      approval_policy: "never",
      sandbox_mode: "danger-full-access",
      check_for_update_on_startup: false,
      "analytics.enabled": false,
      "features.daemon_updates": false,
      "features.plugins": false,
      // Only a provider of this name is asked to compact.
      "model_providers.mock.name": "OpenAI",
      "model_providers.mock.base_url": url,
      "model_providers.mock.env_key": "MOCK_API_KEY",
      "model_providers.mock.wire_api": "responses",
      ...settings,
    };
    const lines = Object.entries(all).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
    this.box.write(this.configFile, lines.join(""));
  }

  async configure({ connect = true, trust = connect, ...settings } = {}) {
    await super.configure({ connect, ...settings });
    if (trust) await this.trustHooks();
    return this;
  }

  /** What Codex makes of its hooks: `{key, currentHash, trustStatus, ...}`. Ends a living host. */
  async listHooks() {
    await this.restart();
    await this.#serve();
    const { data } = await this.call("hooks/list", { cwds: [this.box.project] });
    await this.restart();
    return data[0].hooks;
  }

  /** Stands in for the user's approval under `/hooks`. Call it once for a set of hooks. */
  async trustHooks() {
    for (const { key, currentHash, trustStatus } of await this.listHooks()) {
      if (trustStatus !== "untrusted") continue;
      appendFileSync(
        this.configFile,
        `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
      );
    }
  }

  async call(method, params) {
    const id = ++this.#calls;
    const reply = await this.exchange({ id, method, params }, (line) => line.id === id);
    assert.ok(!reply.error, `${method}: ${reply.error?.message}`);
    return reply.result;
  }

  get program() {
    return installed(`@openai/codex-linux-${process.arch}/vendor/${TARGET}/bin/codex`);
  }

  async #serve() {
    this.launch(this.program, ["app-server"]);
    await this.call("initialize", {
      clientInfo: { name: "tests", version: "1" },
      capabilities: { experimentalApi: Boolean(this.historyMode) },
    });
  }

  async #open(method, params) {
    const cwd = this.directory ?? this.box.project;
    this.sessionId = (await this.call(method, { cwd, ...params })).thread.id;
  }

  /** Calls a method that starts a turn, and waits for the end of that turn. */
  async #turn(method, params) {
    const [id, threadId] = [++this.#calls, this.sessionId];
    const end = await this.exchange({ id, method, params: { threadId, ...params } }, (line) =>
      line.id === id
        ? line.error
        : line.method === "turn/completed" && line.params.threadId === threadId,
    );
    assert.equal(end.params?.turn.status, "completed", JSON.stringify(end));
    this.#lastTurn = end.params.turn.id;
  }

  async start() {
    await this.#serve();
    if (this.sessionId) await this.#open("thread/resume", { threadId: this.sessionId });
    else await this.#open("thread/start", { historyMode: this.historyMode });
  }

  send(text) {
    return this.#turn("turn/start", { input: [{ type: "text", text }] });
  }

  compact() {
    return this.during([], () => this.#turn("thread/compact/start"));
  }

  async clear() {
    await this.during([], () => this.#open("thread/start", { sessionStartSource: "clear" }));
  }

  async fork() {
    await this.during([], () => this.#open("thread/fork", { threadId: this.sessionId }));
  }

  /** Undoes the last prompt and all that followed it. */
  async rewind() {
    await this.call("thread/revert", { threadId: this.sessionId, beforeTurnId: this.#lastTurn });
  }

  script(input) {
    return { tool: "exec", input };
  }

  use(tool, args) {
    return scriptOf(tool, args);
  }

  patch(text) {
    return this.use("apply_patch", text);
  }

  /** Codex has no tool for skills: the model reads the file. */
  loadSkill(name) {
    const cmd = `cat ${join(this.box.project, this.skillRoot, name, "SKILL.md")}`;
    const step = this.use("exec_command", { cmd, max_output_tokens: WHOLE });
    const input = step.input && `// @exec: {"max_output_tokens": ${WHOLE}}\n${step.input}`;
    return { ...step, input };
  }

  shell(cmd, tokens) {
    return { ...this.use("exec_command", { cmd }), tokens };
  }

  /** A compaction keeps no tool output, so any step will do. */
  filler() {
    return [this.shell("echo filler")];
  }

  full() {
    return [this.shell("echo full", FULL)];
  }

  background(cmd) {
    return this.use("exec_command", { cmd, yield_time_ms: 250 });
  }

  subagent(steps, _type, text) {
    const [spawn, wait] = this.delegation();
    const before = () =>
      (this.model.subagentScript = [...steps.flat(Infinity), ...(text ? [{ text }] : [])]);
    return [{ ...spawn, before }, wait];
  }

  /** The steps that start a subagent and wait for it. */
  delegation() {
    const namespace = "collaboration";
    const args = { task_name: `side_${++this.#subagents}`, message: SUBTASK, fork_turns: "none" };
    return [
      { namespace, tool: "spawn_agent", args },
      { namespace, tool: "wait_agent", args: { timeout_ms: 120_000 } },
    ];
  }
}

/**
 * Codex with an older model, or another provider's: it calls its tools directly, has the first
 * version of subagents, and writes its own summary.
 */
export class DirectCodex extends Codex {
  writeSettings(url, settings) {
    super.writeSettings(url, {
      model: "mock-model",
      tool_output_token_limit: WHOLE,
      "model_providers.mock.name": "Mock",
      ...settings,
    });
  }

  use(tool, args) {
    return { tool, args };
  }

  patch(text) {
    return this.shell(`apply_patch <<'EOF'\n${text}\nEOF`);
  }

  delegation() {
    const namespace = "multi_agent_v1";
    const spawned = ({ messages }) => {
      const { output } = messages.findLast(({ type }) => type === "function_call_output");
      return { targets: [JSON.parse(output).agent_id], timeout_ms: 120_000 };
    };
    return [
      { namespace, tool: "spawn_agent", args: { message: SUBTASK } },
      { namespace, tool: "wait_agent", args: spawned },
    ];
  }
}
