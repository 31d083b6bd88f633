// The real Claude Code on a terminal under tmux, for what only its interactive screen can do.
import assert from "node:assert/strict";
import { eventually } from "../../support/sandbox.js";
import { ClaudeCode } from "./driver.js";

const TERMINAL = {
  TERM: "xterm-256color",
  LANG: "C.UTF-8",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
};

export class ClaudeCodeTerminal extends ClaudeCode {
  #running = false;

  constructor(t, env) {
    super(t, { ...TERMINAL, ...env });
    const answers = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [this.box.env.ANTHROPIC_API_KEY], rejected: [] },
      projects: { [this.box.project]: { hasTrustDialogAccepted: true } },
    };
    this.box.write("../.claude.json", JSON.stringify(answers));
  }

  #tmux(...args) {
    return this.box.run("tmux", ["-S", `${this.box.root}/tmux`, ...args]);
  }

  async screen() {
    return (await this.#tmux("capture-pane", "-p")).stdout;
  }

  /** Waits until the screen matches `pattern`. */
  async shows(pattern) {
    const shown = await eventually(async () => pattern.test(await this.screen())).catch(
      () => false,
    );
    assert.ok(shown, `the screen never showed ${pattern}:\n${await this.screen()}`);
  }

  async #press(key, pattern) {
    await this.#tmux("send-keys", key);
    await this.shows(pattern);
  }

  async start() {
    if (this.#running) return;
    const resume = this.model.requests.length > 0 ? ["--continue"] : [];
    const command = ["env", this.program, ...resume, ...this.flags];
    await this.#tmux("new-session", "-d", "-x", "120", "-y", "100", ...command);
    this.#running = true;
    await this.shows(/\n❯/);
  }

  async restart() {
    if (!this.#running) return;
    this.#running = false;
    const pid = Number((await this.#tmux("display-message", "-p", "#{pane_pid}")).stdout);
    if (pid) process.kill(pid, "SIGTERM");
    await eventually(async () => (await this.#tmux("has-session")).code !== 0);
  }

  async #enter(line) {
    // The space closes the list of completions, which would take the return key for itself.
    await this.#tmux("send-keys", "-l", `${line} `);
    await this.shows(new RegExp(`─\\n❯\\s${line.replace(/\W/g, ".")}`));
    await this.#tmux("send-keys", "Enter");
  }

  /** The turn's last answer is its number, which tells its end from an earlier one on the screen. */
  async send(prompt) {
    const text = `Answer ${this.model.requests.length}.`;
    this.model.script.push({ text });
    await this.#enter(prompt);
    await this.shows(new RegExp(`${text}[^]* · done `));
  }

  /** Opens `/rewind` at the last prompt, and takes the menu's entry `choice`. */
  async #rewindMenu(choice) {
    await this.#enter("/rewind");
    await this.shows(/\(current\)/);
    await this.#press("Up", /\n {3,}\(current\)/);
    await this.#press("Enter", /❯ 1\. Restore conversation/);
    for (let entry = 2; entry <= choice; entry++)
      await this.#press("Down", new RegExp(`❯ ${entry}\\.`));
    // The prompt comes back for editing.
    await this.#press("Enter", /─\n❯\sPlease go on/);
    await this.#press("C-u", /─\n❯(?!\sPlease go on)/);
  }

  rewind() {
    return this.#rewindMenu(1);
  }

  /** "Summarize from here", at the last prompt. */
  summarizeLastTurn() {
    return this.during([], () => this.#rewindMenu(2));
  }
}
