// The real OpenCode as a server in a sandbox, connected by `reprise connect`, with a mock model.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eventually, Sandbox, SOURCE } from "../../support/sandbox.js";
import { MockOpenAI } from "../mock-openai.js";

// The program itself, since the package's install script would run it in the real home.
export const OPENCODE = ["-baseline", ""]
  .map((kind) => `tests/node_modules/opencode-linux-${process.arch}${kind}/bin/opencode`)
  .map((path) => join(SOURCE, path))
  .find(existsSync);

const OFFLINE = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "SHARE"];

export const bash = (command, tokens) => ({
  tool: "bash",
  args: { command, description: "Work" },
  tokens,
});
export const nativeSkill = (name) => ({ tool: "skill", args: { name } });
export const useSkill = (skill) => ({ tool: "use_skill", args: { skill } });

/** Enough output to push all that came before it out of the tail that a compaction keeps. */
export const FILLER = Array(3).fill(bash("yes 'filler filler filler filler filler' | head -1250"));
/** The model that OpenCode chooses if none is named, and the context's size at which it compacts. */
export const MODEL = { providerID: "opencode", modelID: "big-pickle" };
export const COMPACTS_AT = 140_000;
/** A step whose usage makes OpenCode compact. */
export const FULL = bash("true", COMPACTS_AT + 1000);

export class OpenCode {
  /** A fork's driver has its own. `prefix` is that of its variables. */
  static variant = {
    name: "opencode",
    prefix: "OPENCODE",
    program: OPENCODE,
    pluginPackage: "@opencode-ai/plugin",
  };

  model = new MockOpenAI();

  /** Write the skills before `start`: OpenCode reads its own list once. */
  constructor(t, env) {
    this.variant = new.target.variant;
    const { name, prefix, program } = this.variant;
    assert.ok(program, `${name} is not installed; run ./dev test`);
    const offline = Object.fromEntries(OFFLINE.map((it) => [`${prefix}_DISABLE_${it}`, "1"]));
    this.host = name;
    this.box = new Sandbox(t, { ...offline, ...env });
    this.configFolder = join(this.box.home, ".config", name);
    this.box.atClose(() => this.model.close());
    rmSync(join(this.box.project, ".git"), { recursive: true });
  }

  /** The settings that lead the host to the mock at `baseURL`. */
  modelSettings(baseURL) {
    const limit = { context: 100_000, output: 4000 };
    const opencode = {
      options: { baseURL, apiKey: "x" },
      models: {
        small: { tool_call: true, limit: { context: 32_000, output: 4000 } },
        m2: { tool_call: true, limit, variants: { deep: { reasoningEffort: "high" } } },
      },
    };
    // Its own choice for titles has an API that the mock lacks.
    return { provider: { opencode }, small_model: `${MODEL.providerID}/${MODEL.modelID}` };
  }

  async configure({ connect = true, ...config } = {}) {
    const { name, prefix } = this.variant;
    const settings = {
      autoupdate: false,
      share: "disabled",
      permission: "allow",
      ...this.modelSettings(await this.model.listen()),
      ...config,
    };
    this.box.write(join(this.configFolder, `${name}.json`), JSON.stringify(settings));
    const { home, project, env } = this.box;
    const others = [join(project, `.${name}`), join(home, `.${name}`), env[`${prefix}_CONFIG_DIR`]];
    for (const folder of [this.configFolder, ...others.filter((it) => it && existsSync(it))]) {
      this.#forestallInstall(folder);
    }
    if (connect) await this.box.reprise("connect", name);
    return this;
  }

  /** Without these files it tries to install a package into each config folder at start-up. */
  #forestallInstall(folder) {
    const lock = { packages: { "": { dependencies: { [this.variant.pluginPackage]: "*" } } } };
    this.box.write(join(folder, "package-lock.json"), JSON.stringify(lock));
    mkdirSync(join(folder, "node_modules"), { recursive: true });
  }

  async start(env) {
    // Only the path in the plugin can lead it to the daemon.
    const path = { PATH: "/usr/bin:/bin", ...env };
    const args = ["serve", "--hostname", "127.0.0.1", "--port", "0", "--print-logs"];
    this.process = this.box.start(this.variant.program, args, path);
    [, this.url] = await eventually(() => /listening on (http:\S+)/.exec(this.process.output));
    return this;
  }

  async stop() {
    this.process.kill("SIGKILL");
    await this.process.ended;
  }

  async restart() {
    await this.stop();
    await this.start();
  }

  async api(method, path, body) {
    const response = await fetch(this.url + path, {
      method,
      headers: { "content-type": "application/json", connection: "close" },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(120_000),
    });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  async newSession() {
    return (await this.api("POST", "/session", {})).id;
  }

  /** Returns the model requests, but for titles, that posting `body` causes. */
  async post(id, action, body, script = []) {
    const from = this.model.requests.length;
    this.model.script = [...script];
    await this.api("POST", `/session/${id}/${action}`, body);
    assert.deepEqual(this.model.script, [], "the model was not asked for every step");
    return this.model.requests.slice(from).filter(({ kind }) => kind !== "title");
  }

  say(id, script, options) {
    const parts = [{ type: "text", text: "Please go on." }];
    return this.post(id, "message", { parts, ...options }, script);
  }

  compact(id) {
    return this.post(id, "summarize", MODEL);
  }

  /** Asks the daemon about one of OpenCode's sessions. */
  ask(method, id) {
    return this.box.client.call(method, { session: { host: this.host, id } });
  }

  /** Runs one tool call, and returns what the model is told. */
  async toolResult(tool, args) {
    const requests = await this.say(await this.newSession(), [{ tool, args }]);
    return requests.at(-1).messages.at(-1).content;
  }
}
