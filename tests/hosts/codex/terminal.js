// The real Codex in terminals. By default, their sessions all run in one shared server.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, isAlive } from "../../support/sandbox.js";
import { Tmux } from "../../support/tmux.js";
import { Codex } from "./driver.js";

class Terminal extends Tmux {
  constructor(agent, name) {
    super(agent.box, name);
    this.model = agent.model;
  }

  /** Types a prompt, and returns the requests of its turn. */
  async say(script = [], { prompt = "Please go on." } = {}) {
    const from = this.model.requests.length;
    const answer = `Answer ${from}.`;
    this.model.script = [...script.flat(Infinity), { text: answer }];
    // After fast keys, Codex would take the Enter for a part of a paste.
    await this.run("set-buffer", prompt, ";", "paste-buffer", "-p", ";", "send-keys", "Enter");
    await this.shows(new RegExp(`^(?![^]*esc to interrupt)[^]*${answer}`));
    return this.model.requests.slice(from).filter(({ kind }) => kind !== "other");
  }
}

export class CodexInTerminals extends Codex {
  #terminals = [];

  constructor(t) {
    super(t, { TERM: "xterm-256color", LANG: "C.UTF-8" });
    this.box.atClose(async () => {
      for (const terminal of this.#terminals) await terminal.stop();
      await this.run("app-server", "daemon", "stop");
      // That leaves the server's updater running.
      const file = join(this.configFolder, "app-server-daemon/daemon-updater.pid");
      if (!existsSync(file)) return;
      const { pid } = JSON.parse(readFileSync(file));
      process.kill(pid);
      await eventually(() => !isAlive(pid));
    });
  }

  writeSettings(url, settings) {
    const trust = `projects.${JSON.stringify(this.box.project)}.trust_level`;
    super.writeSettings(url, { [trust]: "trusted", ...settings });
  }

  /** Runs `VARIABLES codex ARGS` in a new terminal. The shared server outlasts its `stop()`. */
  async open(variables = [], args = []) {
    const terminal = new Terminal(this, `tmux-${this.#terminals.length}`);
    this.#terminals.push(terminal);
    await terminal.start([...variables, this.program, ...args]);
    await terminal.shows(/Ask Codex/);
    return terminal;
  }
}
