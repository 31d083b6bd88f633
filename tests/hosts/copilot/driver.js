// The real Copilot CLI as a headless server in a sandbox, with a mock model.
import assert from "node:assert/strict";
import { join } from "node:path";
import { createMessageConnection } from "vscode-jsonrpc/node.js";
import { BUILD } from "../../support/sandbox.js";
import { Driver, installed } from "../driver.js";
import { MockCompletions, WINDOW } from "./mock.js";

/** Copilot has no default for a provider of one's own, but it chooses its prompt and tools by name. */
export const MODEL = "claude-sonnet-4.6";

export const SUBTASK = "Do the side task.";

/** A context of this size makes Copilot compact, and wait for that. */
export const FULL = WINDOW - 3000;

export class Copilot extends Driver {
  host = "copilot";
  skillRoot = ".github/skills";
  /** What Copilot has told its user interface, as `{type, data}`. */
  events = [];
  /** If it is set before the start, the user is there to be asked, and gives this answer. */
  answer;
  /** The reason with which that user refuses each permission. */
  refusal;
  #connection;

  constructor(t, env) {
    super(t, new MockCompletions(), {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_ALLOW_ALL: "true",
      COPILOT_MODEL: MODEL,
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: `${WINDOW}`,
      COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: "4000",
      // The program unpacks 235 MB of itself, which need not happen for each test.
      COPILOT_PKG_CACHE_HOME: join(BUILD, "tests/copilot-package"),
      ...env,
    });
    this.configFolder = join(this.box.home, ".copilot");
  }

  writeSettings(url, settings) {
    this.box.env.COPILOT_PROVIDER_BASE_URL = url;
    this.box.write(join(this.configFolder, "settings.json"), JSON.stringify(settings));
  }

  get program() {
    return installed(`@github/copilot-linux-${process.arch}/copilot`);
  }

  /** Calls a method for the living session. */
  async call(method, params) {
    let reply;
    this.#connection.sendRequest(method, { sessionId: this.sessionId, ...params }).then(
      (result) => (reply = { result }),
      (error) => (reply = { error }),
    );
    const { result, error } = await this.until(() => reply);
    assert.ok(!error, `${method}: ${error?.message}`);
    return result;
  }

  async #open(method) {
    const { sessionId } = await this.call(method, {
      workingDirectory: this.directory ?? this.box.project,
      model: MODEL,
      provider: {
        type: "openai",
        baseUrl: this.box.env.COPILOT_PROVIDER_BASE_URL,
        maxPromptTokens: WINDOW,
        maxOutputTokens: 4000,
      },
      streaming: true,
      // These two are as in its own screen.
      enableConfigDiscovery: true,
      enableOnDemandInstructionDiscovery: true,
      requestUserInput: Boolean(this.answer),
      ...(this.answer && { requestPermission: true }),
    });
    this.sessionId = sessionId;
    await this.call("session.permissions.setApproveAll", { enabled: true });
  }

  async start() {
    this.launch(this.program, ["--headless", "--stdio", "--no-auto-login"]);
    this.#connection = createMessageConnection(this.process.stdout, this.process.stdin);
    this.#connection.onNotification("session.event", ({ event }) => {
      this.events.push(event);
      if (event.type !== "permission.requested" || !this.refusal) return;
      this.call("session.permissions.handlePendingPermissionRequest", {
        requestId: event.data.requestId,
        result: { kind: "reject", feedback: this.refusal },
      });
    });
    this.#connection.onRequest("userInput.request", () => ({
      answer: this.answer,
      wasFreeform: true,
    }));
    this.#connection.listen();
    await this.#open(this.sessionId ? "session.resume" : "session.create");
  }

  async restart() {
    if (this.process?.exitCode === null) await this.call("session.destroy");
    await super.restart();
    this.#connection?.dispose();
  }

  /** A job in the background keeps the session from being idle, but not its main agent. */
  async send(prompt, more) {
    const from = this.events.length;
    await this.call("session.send", { prompt, ...more });
    const isEnd = ({ type, agentId }) => type === "assistant.idle" && !agentId;
    await this.until(() => this.events.slice(from).some(isEnd));
  }

  /** The user loads a skill: the interface has it expanded, and sends what comes of that. */
  invoke(name, input = "", script = []) {
    return this.during(script, async () => {
      await this.call("session.skills.ensureLoaded");
      const { prompt, displayPrompt } = await this.call("session.commands.invoke", { name, input });
      await this.send(prompt, { displayPrompt });
    });
  }

  compact() {
    return this.during([], () => this.call("session.history.compact"));
  }

  /** Waits for the end of a compaction that has outlasted its turn, and returns its request. */
  compacted() {
    const isOfOne = ({ type }) => type.startsWith("session.compaction_");
    const hasEnded = () => this.events.findLast(isOfOne).type === "session.compaction_complete";
    return this.during([], () => this.until(hasEnded));
  }

  async fork() {
    await this.during([], async () => {
      this.sessionId = (await this.call("sessions.fork")).sessionId;
      await this.#open("session.resume");
    });
  }

  /** Undoes the last prompt and all that followed it. */
  async rewind() {
    const { points } = await this.call("session.history.listRewindPoints");
    await this.call("session.history.rewind", {
      eventId: points.at(-1).eventId,
      mode: "conversation",
    });
  }

  loadSkill(skill) {
    return { tool: "skill", args: { skill } };
  }

  shell(command, tokens) {
    return { tool: "bash", args: { command, description: "Run it" }, tokens };
  }

  read(path) {
    return { tool: "view", args: { path } };
  }

  /** A compaction keeps nothing from before it began, so any step will do. */
  filler() {
    return [this.shell("echo filler")];
  }

  /** `last` answers the request that goes out beside the summary's. */
  full(last = this.shell("echo still full")) {
    return [
      { ...this.shell("echo full", FULL), holdsSummary: true },
      { ...last, tokens: FULL, freesSummary: true },
    ];
  }

  background(command) {
    return { tool: "bash", args: { command, description: "Start it", mode: "async" } };
  }

  subagent(steps, agent_type = "general-purpose", text = "Done.") {
    const args = { name: "side", description: "A side task", prompt: SUBTASK, agent_type };
    return [{ tool: "task", args: { ...args, mode: "sync" } }, steps, { text }];
  }
}
