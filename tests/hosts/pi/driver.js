// The real pi in its RPC mode, in a sandbox, with a mock model.
import assert from "node:assert/strict";
import { join } from "node:path";
import { BUILD } from "../../support/sandbox.js";
import { Driver, installed } from "../driver.js";
import { MockOpenAI } from "../mock-openai.js";

const PACKAGE = "@earendil-works/pi-coding-agent";

const OFFLINE = {
  PI_OFFLINE: "1",
  PI_TELEMETRY: "0",
  PI_SKIP_VERSION_CHECK: "1",
  // Shared by all sandboxes, since compiling pi's code takes most of its start.
  NODE_COMPILE_CACHE: join(BUILD, "pi-compile-cache"),
};

/** RPC mode has no `/tree`, so this extension gives it the call that `/tree` makes. */
const TREE_COMMAND = `export default (pi) =>
  pi.registerCommand("go-to", { handler: async (id, context) => void (await context.navigateTree(id)) });
`;

/** Turns on the tool that runs scripts, as an MCP server does by connecting. */
export const CODE_MODE = { defaultTools: ["+codemode"] };

export class Pi extends Driver {
  host = "pi";
  skillRoot = ".pi/skills";
  skillPrefix = "/skill:";
  program = installed(".node-22/bin/node");
  cli = installed(`${PACKAGE}/dist/bundle/cli.js`);
  /** Further arguments for pi. */
  args = [];
  /** Both are known from the first start on. */
  sessionId;
  sessionFile;
  #requests = 0;

  constructor(t, env) {
    super(t, new MockOpenAI(), { ...OFFLINE, ...env });
    this.configFolder = join(this.box.home, ".pi/agent");
  }

  /** `examples` names some of the extensions that come with pi: "todo.ts", "subagent". */
  writeSettings(baseUrl, { examples = [], ...settings }) {
    const models = [{ id: "m", contextWindow: 200_000, maxTokens: 4000 }];
    const mock = { baseUrl, api: "openai-completions", apiKey: "x", models };
    this.#write("models.json", JSON.stringify({ providers: { mock } }));
    const all = {
      defaultProvider: "mock",
      defaultModel: "m",
      defaultProjectTrust: "always",
      retry: { enabled: false },
      ...settings,
      extensions: [
        ...examples.map((name) => installed(`${PACKAGE}/examples/extensions/${name}`)),
        ...(settings.extensions ?? []),
      ],
    };
    this.#write("settings.json", JSON.stringify(all));
    this.#write("agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\nBe brief.\n");
    this.#write("extensions/tree.js", TREE_COMMAND);
  }

  #write(path, text) {
    return this.box.write(join(this.configFolder, path), text);
  }

  /** Writes an extension of the user's own. `body` is that of a function of `pi`. */
  extension(name, body) {
    this.#write(`extensions/${name}.js`, `export default (pi) => {\n${body}\n};\n`);
  }

  async start() {
    const session = this.sessionFile ? ["--session", this.sessionFile] : [];
    this.launch(this.program, [this.cli, "--mode", "rpc", ...session, ...this.args]);
    await this.#identify();
  }

  async #identify() {
    const { sessionId, sessionFile } = await this.command("get_state");
    Object.assign(this, { sessionId, sessionFile });
  }

  /** One of pi's RPC commands, which must succeed. */
  async command(type, fields) {
    const id = String(++this.#requests);
    const reply = await this.exchange(
      { id, type, ...fields },
      (it) => it.type === "response" && it.id === id,
    );
    assert.ok(reply.success, reply.error);
    return reply.data;
  }

  async send(message) {
    const isOver = ({ type, success, data }) =>
      type === "agent_settled" || success === false || data?.disposition === "handled";
    const last = await this.exchange({ type: "prompt", message }, isOver);
    assert.notEqual(last.success, false, last.error);
    assert.deepEqual(this.events("extension_error"), []);
  }

  /** The lines of one type that the running pi has printed. */
  events(type) {
    const lines = this.process.output.split("\n").slice(0, -1);
    return lines.filter((it) => it.includes(`"type":"${type}"`)).map((it) => JSON.parse(it));
  }

  /** What extensions have shown to the user. */
  notices() {
    return this.events("extension_ui_request").flatMap((it) => it.message ?? []);
  }

  /** The user types `/compact`. */
  compact() {
    return this.during([], () => this.command("compact"));
  }

  /** The user types `!command`. */
  runByHand(command) {
    return this.during([], () => this.command("bash", { command }));
  }

  async leaf() {
    return (await this.command("get_entries")).leafId;
  }

  /** The user picks an entry in `/tree`. */
  goTo(id) {
    return this.say([], { prompt: `/go-to ${id}` });
  }

  /** Undoes the last prompt and all that followed it. */
  async rewind() {
    const { messages } = await this.command("get_fork_messages");
    await this.goTo(messages.at(-1).entryId);
  }

  /** The next `say` is in a copy of the session: all of it, or what came before the prompt `entryId`. */
  async fork(entryId) {
    await this.during([], () => this.command(entryId ? "fork" : "clone", { entryId }));
    await this.#identify();
  }

  loadSkill = (name) => this.read(join(this.box.project, this.skillRoot, name, "SKILL.md"));
  read = (path, range) => ({ tool: "read", args: { path, ...range } });
  shell = (command, tokens) => ({ tool: "bash", args: { command }, tokens });
  /** Needs the settings `CODE_MODE`. */
  script = (code) => ({ tool: "codemode", args: { code } });
  /** Enough output to push all that came before it out of the tail that a compaction keeps. */
  filler = () => Array(2).fill(this.shell("yes 'filler filler filler filler filler' | head -1250"));
  full = () => [this.shell("true", 190_000)];

  /** By pi's example extension "subagent". */
  subagent(steps, _type, text) {
    const args = { agent: "helper", task: "Do the side task." };
    return [{ tool: "subagent", args }, ...steps, { text }];
  }
}
