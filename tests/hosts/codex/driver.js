// The real Codex as an app server in a sandbox, with a mock model.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Driver, installed } from "../driver.js";
import { MockResponses, SUBTASK } from "./mock.js";

const TARGET = `${{ x64: "x86_64", arm64: "aarch64" }[process.arch]}-unknown-linux-musl`;

/** Tokens of output that hold any skill of the tests. A command gets 10,000 unless it asks. */
const WHOLE = 50_000;

/** A model that calls its tools from JavaScript, as Codex's default one does. */
export const CODE_MODE = { model: "gpt-6.3-astra" };

export class Codex extends Driver {
  host = "codex";
  skillRoot = ".agents/skills";
  skillPrefix = "$";
  #calls = 0;
  #lastTurn;

  constructor(t, env) {
    super(t, new MockResponses(), { MOCK_API_KEY: "x", ...env });
    this.configFolder = join(this.box.home, ".codex");
    this.configFile = join(this.configFolder, "config.toml");
  }

  /** The keys of `settings` are dotted TOML keys. */
  writeSettings(url, settings) {
    const all = {
      model: "mock-model",
      model_provider: "mock",
      model_auto_compact_token_limit: 100_000,
      tool_output_token_limit: WHOLE,
      approval_policy: "never",
      sandbox_mode: "danger-full-access",
      check_for_update_on_startup: false,
      "analytics.enabled": false,
      "features.daemon_auto_start": false,
      "features.daemon_updates": false,
      "features.plugins": false,
      "model_providers.mock.name": "Mock",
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
    await this.call("initialize", { clientInfo: { name: "tests", version: "1" } });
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
    else await this.#open("thread/start");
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

  /** A step of code mode, in which the newest models call all their tools. */
  script(input) {
    return { tool: "exec", input };
  }

  /** Codex has no tool for skills: the model reads the file. */
  loadSkill(name) {
    const cmd = `cat ${join(this.box.project, this.skillRoot, name, "SKILL.md")}`;
    return { tool: "exec_command", args: { cmd, max_output_tokens: WHOLE } };
  }

  shell(cmd, tokens) {
    return { tool: "exec_command", args: { cmd }, tokens };
  }

  /** A compaction keeps no tool output, so any step will do. */
  filler() {
    return [this.shell("echo filler")];
  }

  full() {
    return [this.shell("echo full", 150_000)];
  }

  background(cmd) {
    return { tool: "exec_command", args: { cmd, yield_time_ms: 250 } };
  }

  subagent(steps, _type, text) {
    const namespace = "multi_agent_v1";
    const before = () =>
      (this.model.subagentScript = [...steps.flat(Infinity), ...(text ? [{ text }] : [])]);
    const spawned = ({ messages }) => {
      const { output } = messages.findLast(({ type }) => type === "function_call_output");
      return { targets: [JSON.parse(output).agent_id], timeout_ms: 120_000 };
    };
    return [
      { namespace, tool: "spawn_agent", args: { message: SUBTASK }, before },
      { namespace, tool: "wait_agent", args: spawned },
    ];
  }
}
