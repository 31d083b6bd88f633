// The real Cline on a terminal, with a mock model. Only there does it both compact and resume.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { eventually, isAlive, readProc } from "../../support/sandbox.js";
import { Tmux } from "../../support/tmux.js";
import { Driver, installed } from "../driver.js";
import { stringsOf } from "../mock-model.js";
import { MockOpenAI } from "../mock-openai.js";

/** Cline sends a result with several parts as JSON. A model reads the strings in that. */
class MockForCline extends MockOpenAI {
  answer(body, response) {
    const isList = ({ role, content }) => role === "tool" && /^\[\{"(query|type)"/.test(content);
    const messages = (body.messages ?? []).map((it) =>
      isList(it) ? { ...it, content: stringsOf(JSON.parse(it.content)) } : it,
    );
    return super.answer({ ...body, messages }, response);
  }
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

/** Empty while the file is missing or half written. */
function readJson(file) {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return {};
  }
}

const EMPTY_INPUT = /❯ (What can I do|Ask anything)/;

const commands = (list, tokens) => ({ tool: "run_commands", args: { commands: list }, tokens });

/** Its first run starts Cline's hub and does without it. Each later one runs its session there. */
export class Cline extends Driver {
  host = "cline";
  skillRoot = ".cline/skills";
  program = installed(`@cline/cli-linux-${process.arch}/bin/cline`);
  sessionId;
  /** Words before the command. */
  launcher = [];
  #earlier = [];
  #calls = 0;

  constructor(t, env) {
    super(t, new MockForCline(), {
      TERM: "xterm-256color",
      LANG: "C.UTF-8",
      CLINE_NO_AUTO_UPDATE: "1",
      CLINE_DISABLE_CLINE_PASS_NOTICE: "1",
      // As its launcher does, so that it finds the package that loads plugins.
      CLINE_WRAPPER_PATH: installed("cline/bin/cline"),
      ...env,
    });
    this.configFolder = join(this.box.home, ".cline");
    this.box.atClose(async () => {
      await this.restart();
      await this.#endHub();
    });
  }

  loadSkill = (skill) => ({ tool: "skills", args: { skill } });
  shell = (command, tokens) => commands([command], tokens);
  read = (path, range) => ({
    tool: "read_files",
    args: { files: [{ path: join(this.box.project, path), ...range }] },
  });
  /** Cline believes a reported size only up to four times its own estimate. */
  filler = () =>
    commands(
      Array.from({ length: 12 }, () => `yes 'filler ${++this.#calls} filler' | head -c 7900`),
    );
  full = () => this.shell("true", 125_000);
  subagent = (steps, _type, text) => [
    { tool: "spawn_agent", args: { systemPrompt: "You help.", task: "Do the side task." } },
    ...steps,
    { text },
  ];

  writeSettings(baseUrl) {
    const write = (name, value) =>
      this.box.write(join(this.configFolder, "data/settings", name), JSON.stringify(value));
    const provider = "openai-compatible";
    const settings = { provider, apiKey: "x", model: "gpt-4o", baseUrl };
    const entry = { settings, updatedAt: new Date().toISOString(), tokenSource: "manual" };
    write("providers.json", {
      version: 1,
      lastUsedProvider: provider,
      providers: { [provider]: entry },
    });
    write("global-settings.json", { telemetryOptOut: true });
    this.box.env.CLINE_API_BASE_URL = baseUrl;
  }

  async configure(options) {
    // Each sandbox has a hub of its own.
    this.box.env.CLINE_HUB_PORT ??= await freePort();
    return super.configure(options);
  }

  async start() {
    const resume = this.sessionId ? ["--id", this.sessionId] : [];
    this.process = new Tmux(this.box);
    await this.process.start([...this.launcher, this.program, ...resume], 120, 50);
    await this.process.shows(resume.length > 0 ? /❯[^]*\n *❯ [^]*Auto-approve/ : /Auto-approve/);
  }

  async restart() {
    await this.process?.stop();
    this.process = undefined;
  }

  /** Enters `text` on the screen. */
  async enter(text) {
    const { process: tmux } = this;
    await tmux.run("set-buffer", "--", text);
    await tmux.run("paste-buffer", "-p");
    await eventually(async () => !EMPTY_INPUT.test(await tmux.screen()));
    const before = this.model.requests.length;
    const isTaken = async () =>
      EMPTY_INPUT.test(await tmux.screen()) || this.model.requests.length > before;
    const press = () => tmux.run("send-keys", "Enter").then(() => eventually(isTaken));
    // While it starts it may drop the key, but one more too soon would send the prompt twice.
    await press().catch(press);
  }

  async send(text) {
    const from = this.messages().length;
    await this.enter(text);
    const isOver = () => {
      this.sessionId ??= this.#newSession();
      const last = this.messages().slice(from).at(-1);
      const isAnswer = last?.role === "assistant" && last.content.every((it) => !it.name);
      return isAnswer && this.about().status !== "running";
    };
    await eventually(isOver).catch(() => this.process.shows(/the end of its turn/));
  }

  /** The next `say` begins a new session. */
  forget() {
    this.#earlier.push(this.sessionId);
    this.sessionId = undefined;
  }

  #newSession() {
    const ids = existsSync(this.#sessions) ? readdirSync(this.#sessions) : [];
    return ids.find((id) => !this.#earlier.includes(id) && this.about(id).interactive);
  }

  get #sessions() {
    return join(this.configFolder, "data/sessions");
  }

  fileOf(ending, id = this.sessionId) {
    return join(this.#sessions, `${id}`, `${id}${ending}`);
  }

  about = (id) => readJson(this.fileOf(".json", id));
  messages = () => readJson(this.fileOf(".messages.json")).messages ?? [];

  /** Set once the hub listens. */
  get hubPid() {
    const file = join(this.configFolder, "data/locks/hub/production.json");
    return readJson(file).pid;
  }

  /** A hub that is still starting has written no pid, so it is known by its environment. */
  async #endHub() {
    const isHub = (pid) =>
      readProc(`${pid}/cmdline`).includes("--cline-hub-daemon") &&
      readProc(`${pid}/environ`).includes(`HOME=${this.box.home}\0`);
    for (const pid of readdirSync("/proc").map(Number).filter(isHub)) {
      process.kill(pid, "SIGKILL");
      await eventually(() => !isAlive(pid));
    }
  }
}
