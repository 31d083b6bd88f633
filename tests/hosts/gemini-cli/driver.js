// The real Gemini CLI on a terminal in a sandbox, with a mock model. Only there does it keep a
// session alive, fire SessionStart and have `/compress`.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Driver, installed } from "../driver.js";
import { MockGemini } from "./mock.js";

const OFFLINE = {
  GEMINI_API_KEY: "x",
  GEMINI_CLI_NO_RELAUNCH: "1",
  TERM: "xterm-256color",
  SHELL: "/bin/sh",
};

export class GeminiCli extends Driver {
  host = "gemini-cli";
  skillRoot = ".gemini/skills";
  skillPrefix = "/";
  #started = false;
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
      model: { name: "gemini-2.5-pro", disableLoopDetection: true },
      tools: { useRipgrep: false, shell: { enableInteractiveShell: false } },
      ui: { showSpinner: false },
      ...settings,
    };
    this.box.write(join(this.configFolder, "settings.json"), JSON.stringify(all));
    const trusted = { [this.box.project]: "TRUST_FOLDER" };
    this.box.write(join(this.configFolder, "trustedFolders.json"), JSON.stringify(trusted));
  }

  async start() {
    this.box.env.GEMINI_PROGRAM = installed("@google/gemini-cli/bundle/gemini.js");
    const resume = this.#started ? "--resume latest" : "";
    const command = `stty cols 120 rows 40; exec node "$GEMINI_PROGRAM" --yolo ${resume}`;
    const before = this.#started ? this.#transcriptSizes() : [];
    this.launch("script", ["--quiet", "--flush", "--command", command, "/dev/null"]);
    this.#started = true;
    await this.until(() => this.process.output.includes("Type your message"));
    if (!resume) return;
    // It takes input before the history is back. Restoring it adds rows to the old transcript.
    const grown = ([file, size]) => statSync(file, { throwIfNoEntry: false })?.size > size;
    await this.until(() => before.some(grown));
  }

  #transcriptSizes() {
    const folder = join(this.configFolder, "tmp/project/chats");
    const files = readdirSync(folder)
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => join(folder, name));
    return files.map((file) => [file, statSync(file).size]);
  }

  /** Enters a line until `taken(printed)`. Returns a function that gives what was printed since. */
  async #enter(line, taken) {
    const child = this.process;
    let from = child.output.length;
    const printed = () => child.output.slice(from);
    // The space closes the list of completions, which would take the return key for itself.
    child.stdin.write(`${line} `);
    await this.until(() => printed().includes(line.split(" ").at(-1).slice(-20)));
    from = child.output.length;
    // A return can get lost while the host is busy, and one on an empty line does nothing.
    const timer = setInterval(() => child.stdin.write("\r"), 300);
    await this.until(() => taken(printed())).finally(() => clearInterval(timer));
    return printed;
  }

  async send(prompt) {
    const from = this.model.requests.length;
    const printed = await this.#enter(prompt, () => this.model.requests.length > from);
    // The window's title tells whether it works or waits.
    const title = () => printed().slice(printed().lastIndexOf("]0;"));
    await this.until(() => printed().includes("Done.") && /^\]0;\S+ +Ready/.test(title()));
  }

  compact() {
    const end = /compressed from|not beneficial|did not reduce|Nothing to compress/i;
    return this.during([], () => this.#enter("/compress", (printed) => end.test(printed)));
  }

  async clear() {
    await this.during([], () => this.#enter("/clear", (printed) => printed.includes("Gemini CLI")));
  }

  /** `script` passes the signal on. */
  quit() {
    this.process.kill("SIGTERM");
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

  /** Skills become commands only a moment after the prompt appears. */
  async invoke(...args) {
    if (!this.process) await this.say([this.shell("sleep 2")]);
    return super.invoke(...args);
  }

  subagent(steps) {
    const args = { agent_name: "generalist", prompt: "Do the side task." };
    const end = { tool: "complete_task", args: { result: { response: "Finished." } } };
    return [{ tool: "invoke_agent", args }, ...steps, end];
  }
}
