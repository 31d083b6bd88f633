// The real Gemini CLI on a terminal in a sandbox, with a mock model. Only there does it keep a
// session alive, fire SessionStart and have `/compress`.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { count, isAlive } from "../../support/sandbox.js";
import { Driver, installed } from "../driver.js";
import { todos } from "../work.js";
import { MockGemini } from "./mock.js";

export const PROGRAM = "@google/gemini-cli/bundle/gemini.js";

const OFFLINE = {
  GEMINI_API_KEY: "x",
  GEMINI_CLI_NO_RELAUNCH: "1",
  TERM: "xterm-256color",
  SHELL: "/bin/sh",
};

/** Only the older models have the tool for todos. */
export const OLDER_MODEL = { model: { name: "gemini-2.5-pro" } };
export const WRITE_TODOS = { tool: "write_todos", args: { todos: todos("description") } };

/** It waits a second for the terminal to answer this query. */
const DEVICE_ATTRIBUTES = { query: "\x1b[c", answer: "\x1b[?1;2c" };
const KEYS = { enter: "\r", up: "\x1b[A", clearLine: "\x15" };

/** The host may remove an empty transcript at any moment. */
function textIfThere(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

export class GeminiCli extends Driver {
  host = "gemini-cli";
  skillRoot = ".gemini/skills";
  skillPrefix = "/";
  /** The arguments that choose the session at the next start. */
  #session = [];
  #commands = 0;

  constructor(t, env) {
    super(t, new MockGemini(), { ...OFFLINE, ...env });
    this.configFolder = join(this.box.home, ".gemini");
  }

  writeSettings(url, settings) {
    this.box.env.GOOGLE_GEMINI_BASE_URL = url;
    const all = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      ui: { showSpinner: false },
      ...settings,
    };
    this.box.write(join(this.configFolder, "settings.json"), JSON.stringify(all));
    this.trust(this.box.project);
  }

  /** Hooks run only in a trusted folder. */
  trust(folder) {
    const trusted = { [folder]: "TRUST_FOLDER" };
    this.box.write(join(this.configFolder, "trustedFolders.json"), JSON.stringify(trusted));
  }

  async start() {
    this.box.env.GEMINI_PROGRAM = installed(PROGRAM);
    const words = ["--yolo", ...this.#session].map((word) => `'${word}'`).join(" ");
    const command = `stty cols 120 rows 40; echo "pid $$"; exec node "$GEMINI_PROGRAM" ${words}`;
    const resumes = this.#session.length > 0;
    const imports = this.#session[0] === "--session-file";
    const restorations = () => this.#rows('{"$set":{"sessionId":');
    const before = restorations();
    this.launch("script", ["--quiet", "--flush", "--command", command, "/dev/null"]);
    this.#session = ["--resume", "latest"];
    await this.until(() => this.process.output.includes(DEVICE_ATTRIBUTES.query));
    this.process.stdin.write(DEVICE_ATTRIBUTES.answer);
    await this.until(() => this.process.output.includes("Type your message"));
    // It takes input before the history is back, and loses what is typed while that is loaded.
    if (resumes) await this.until(() => restorations() > before);
    const last = (text) => this.process.output.lastIndexOf(text);
    if (imports) await this.until(() => last("✦") >= 0);
    await this.until(() => last("Type your message") > last("Resuming session"));
  }

  /** One prompt in a session of its own, with no terminal and no `--yolo`. Returns its turns. */
  async once(prompt, cwd) {
    const from = this.model.requests.length;
    const { code, stderr } = await this.box.run("node", [installed(PROGRAM)], {
      cwd,
      input: prompt,
    });
    assert.equal(code, 0, stderr);
    return this.model.requests.slice(from).filter(({ kind }) => kind === "turn");
  }

  /** The project's sessions that have had a prompt, oldest first, as `{file, text, ...header}`. */
  #sessions() {
    const folder = join(
      this.configFolder,
      "tmp",
      basename(this.directory ?? this.box.project),
      "chats",
    );
    return (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => ({ file: join(folder, name), text: textIfThere(join(folder, name)) }))
      .filter(({ text }) => text.includes('"type":"gemini"'))
      .map((it) => ({ ...it, ...JSON.parse(it.text.split("\n", 1)[0]) }))
      .sort((a, b) => a.startTime.localeCompare(b.startTime));
  }

  /** How many rows of the transcripts begin with `start`. */
  #rows(start) {
    return this.#sessions().reduce((sum, { text }) => sum + count(text, `\n${start}`), 0);
  }

  get sessionId() {
    return this.#sessions().at(-1).sessionId;
  }

  get transcript() {
    return this.#sessions().at(-1).file;
  }

  /** Ends the host. The next `say` is in a copy of the session. */
  async fork() {
    await this.restart();
    this.#session = ["--session-file", this.transcript];
  }

  /** The host files its sessions by folder, so only a copy of one can go on in a renamed folder. */
  async renameProject(directory) {
    await this.fork();
    renameSync(this.box.project, directory);
    this.box.project = directory;
    this.trust(directory);
  }

  /** Returns a function that gives what has been printed since this call. */
  #watch() {
    const child = this.process;
    const from = child.output.length;
    return () => child.output.slice(from);
  }

  /** Types `keys`, and waits until the screen `shows`. */
  async #type(keys, shows) {
    const printed = this.#watch();
    this.process.stdin.write(keys);
    await this.until(() => shows(stripVTControlCharacters(printed())));
  }

  /** Presses `key` every `pause` ms until `taken(printed)`: a busy host can lose it. */
  async #press(key, taken, pause = 300) {
    const printed = this.#watch();
    const child = this.process;
    // A return within 30 ms of another key is taken for part of a paste.
    let timer = setTimeout(function press() {
      child.stdin.write(key);
      timer = setTimeout(press, pause);
    }, 50);
    await this.until(() => taken(printed())).finally(() => clearTimeout(timer));
    return printed;
  }

  /** Enters a line until `taken(printed)`. Returns a function that gives what was printed since. */
  async #enter(line, taken, pause) {
    // Skills and custom commands become commands only a moment after the prompt appears.
    const [command = "", name] = /^\/([\w:-]+)/.exec(line) ?? [];
    if (name) await this.#type(command, (screen) => new RegExp(` ${name} +\\S`).test(screen));
    // The space closes the list of completions, which would take the return key for itself.
    const end = line.split(" ").at(-1).slice(-20);
    await this.#type(`${line.slice(command.length)} `, (screen) => screen.includes(end));
    return this.#press(KEYS.enter, taken, pause);
  }

  /** Enters a line that asks nothing of the model, and waits for `answer` on the screen. */
  command(line, answer) {
    const isAnswered = (printed) => answer.test(stripVTControlCharacters(printed));
    return this.during([], () => this.#enter(line, isAnswered));
  }

  async send(prompt) {
    // It asks for the titles of earlier sessions whenever it likes.
    const asked = () => this.model.requests.filter(({ kind }) => kind !== "other").length;
    const before = asked();
    const printed = await this.#enter(prompt, () => asked() > before);
    // The window's title tells whether it works or waits.
    const title = () => printed().slice(printed().lastIndexOf("]0;"));
    await this.until(() => printed().includes("Done.") && /^\]0;\S+ +Ready/.test(title()));
  }

  compact() {
    return this.command(
      "/compress",
      /compressed from|not beneficial|did not reduce|Nothing to compress/i,
    );
  }

  async clear() {
    await this.command("/clear", /Gemini CLI/);
  }

  /** Undoes the last prompt and all that followed it. */
  async rewind() {
    const rewinds = () => this.#rows('{"$rewindTo":');
    const before = rewinds();
    // In a dialog, a key too many would choose something.
    const pause = 5000;
    const shows = (text) => (printed) => printed.includes(text);
    await this.#enter("/rewind", shows("Stay at current position"), pause);
    await this.#press(KEYS.up, shows("Stay at current position"), pause);
    await this.#press(KEYS.enter, shows("Confirm Rewind"), pause);
    const isDone = (printed) => rewinds() > before && printed.includes("YOLO");
    await this.#press(KEYS.enter, isDone, pause);
    // The undone prompt is back on the input line.
    await this.#type(KEYS.clearLine, (screen) => screen.includes("Type your message"));
  }

  /** `script` would pass the signal on, but then sleep for two seconds. */
  quit() {
    const pid = Number(/pid (\d+)/.exec(this.process.output)?.[1]);
    if (pid && this.process.exitCode === null && isAlive(pid)) process.kill(pid, "SIGTERM");
    else this.process.kill("SIGTERM");
  }

  read(file_path, range) {
    return { tool: "read_file", args: { file_path, ...range } };
  }

  /** Each is of another file, since the host stops a model that repeats a call. */
  longReads(count, lines) {
    const text = `${"filler ".repeat(9)}.\n`.repeat(lines);
    return Array.from({ length: count }, (_, at) => this.read(this.box.write(`${at}.txt`, text)));
  }

  loadSkill(name) {
    return { tool: "activate_skill", args: { name } };
  }

  shell(command, tokens) {
    return { tool: "run_shell_command", args: { command }, tokens };
  }

  /** A compaction keeps about the last 30% of the history, by size. */
  filler() {
    const words = "filler filler filler filler filler";
    return [1, 2, 3].map(() => this.shell(`yes '${words} ${++this.#commands}' | head -500`));
  }

  /** It compacts only in a second or later prompt of the session. */
  full() {
    return [this.shell("echo full", 600_000)];
  }

  background(command) {
    return { tool: "run_shell_command", args: { command, is_background: true } };
  }

  subagent(steps, _type, response = "Finished.") {
    const args = { agent_name: "generalist", prompt: "Do the side task." };
    const end = { tool: "complete_task", args: { result: { response } } };
    return [{ tool: "invoke_agent", args }, ...steps, end];
  }
}
