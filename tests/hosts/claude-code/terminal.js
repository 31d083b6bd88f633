// The real Claude Code on a terminal under tmux, for what only its interactive screen can do.
import { Tmux } from "../../support/tmux.js";
import { ClaudeCode } from "./driver.js";

const TERMINAL = {
  TERM: "xterm-256color",
  LANG: "C.UTF-8",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
};

export class ClaudeCodeTerminal extends ClaudeCode {
  columns = 120;
  #running = false;
  #tmux = new Tmux(this.box);

  constructor(t, env) {
    super(t, { ...TERMINAL, ...env });
    const answers = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [this.box.env.ANTHROPIC_API_KEY], rejected: [] },
      projects: { [this.box.project]: { hasTrustDialogAccepted: true } },
    };
    this.box.write("../.claude.json", JSON.stringify(answers));
  }

  screen(...options) {
    return this.#tmux.screen(...options);
  }

  shows(pattern) {
    return this.#tmux.shows(pattern);
  }

  async #press(key, pattern) {
    await this.#tmux.run("send-keys", key);
    await this.shows(pattern);
  }

  async start() {
    if (this.#running) return;
    const resume = this.model.requests.length > 0 ? ["--continue"] : [];
    await this.#tmux.start([this.program, ...resume, ...this.flags], this.columns);
    this.#running = true;
    await this.shows(/\n❯/);
  }

  async restart() {
    if (!this.#running) return;
    this.#running = false;
    await this.#tmux.stop();
  }

  async #enter(line) {
    // The space closes the list of completions, which would take the return key for itself.
    await this.#tmux.run("send-keys", "-l", `${line} `);
    await this.shows(new RegExp(`─\\n❯\\s${line.replace(/\W/g, ".")}`));
    await this.#tmux.run("send-keys", "Enter");
  }

  /** A turn with no last answer in its script gets its number, so that its end can be told. */
  async send(prompt) {
    if (!this.model.script.at(-1)?.text)
      this.model.script.push({ text: `Answer ${this.model.requests.length}.` });
    const { text } = this.model.script.at(-1);
    await this.#enter(prompt);
    await this.shows(new RegExp(`${text}[^]* · done `));
  }

  compact() {
    return this.during([], async () => {
      await this.#enter("/compact");
      await this.shows(/Compacted/);
    });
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
