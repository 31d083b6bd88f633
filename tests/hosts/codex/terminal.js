// The real Codex in a terminal. By default, its sessions all run in one shared server.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, isAlive } from "../../support/sandbox.js";
import { Tmux } from "../../support/tmux.js";
import { Codex } from "./driver.js";

export class CodexTerminal extends Codex {
  /** What stands before and after `codex` on the command line of the next start. */
  variables = [];
  args = [];
  #tmux;

  constructor(t) {
    super(t, { TERM: "xterm-256color", LANG: "C.UTF-8" });
    this.box.atClose(async () => {
      await this.leave();
      await this.run("app-server", "daemon", "stop");
      // That leaves the server's updater running.
      const { pid } = JSON.parse(
        readFileSync(join(this.configFolder, "app-server-daemon/daemon-updater.pid")),
      );
      process.kill(pid);
      await eventually(() => !isAlive(pid));
    });
  }

  writeSettings(url, settings) {
    const trust = `projects.${JSON.stringify(this.box.project)}.trust_level`;
    super.writeSettings(url, { [trust]: "trusted", ...settings });
  }

  /** Types a prompt, and returns the requests of its turn. */
  async say(script = [], { prompt = "Please go on." } = {}) {
    if (!this.#tmux) {
      this.#tmux = new Tmux(this.box);
      await this.#tmux.start([...this.variables, this.program, ...this.args]);
      await this.shows(/Ask Codex/);
    }
    const from = this.model.requests.length;
    const answer = `Answer ${from}.`;
    this.model.script = [...script.flat(Infinity), { text: answer }];
    await this.#tmux.run("send-keys", "-l", prompt);
    await this.shows(new RegExp(prompt));
    // An Enter that follows fast keys is taken as part of a paste.
    await eventually(async () => {
      await this.#tmux.run("send-keys", "Enter");
      return this.model.requests.length > from;
    });
    await this.shows(new RegExp(answer));
    return this.model.requests.slice(from).filter(({ kind }) => kind !== "other");
  }

  shows(pattern) {
    return this.#tmux.shows(pattern);
  }

  /** Closes the terminal. The shared server stays. */
  async leave() {
    await this.#tmux?.stop();
    this.#tmux = undefined;
  }
}
