// A sandbox for somebody who has only what was installed: the build folder is not on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUILD, Sandbox, SOURCE } from "../support/sandbox.js";

export const IS_ROOT = process.getuid() === 0;
export const NOBODY = 65534;

export class User extends Sandbox {
  uid = process.getuid();
  /** Every program is started through this command. */
  launcher = [];
  /** What takes the network away from `reprise connect`. */
  offline = [join(this.root, "offline")];

  constructor(t, env) {
    super(t, { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...env });
    this.prefix = join(this.home, "my 100% prefix");
    // A copy, as the checkout may be gone or closed to this user.
    copyFileSync(join(SOURCE, "tests/hosts/offline"), join(this.root, "offline"));
  }

  /** If this is root, the sandbox's files and all later programs become nobody's. */
  dropRoot() {
    if (!IS_ROOT) return;
    this.uid = NOBODY;
    execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, this.root]);
    this.launcher.push("setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups");
  }

  run(program, args = [], options = {}) {
    const [first, ...rest] = [...this.launcher, program, ...args];
    return super.run(first, rest, options);
  }

  /** All the output of a command that must succeed. It has no deadline, as it may compile. */
  async must(...command) {
    const [first, ...rest] = [...this.launcher, ...command];
    const child = this.start(first, rest);
    const [code] = await once(child, "close");
    assert.equal(code, 0, `${command.join(" ")}\n${child.output}`);
    return child.output;
  }

  connect(...hosts) {
    return this.must(...this.offline, "reprise", "connect", ...hosts);
  }

  addToPath(prefix = this.prefix) {
    this.env.PATH = `${prefix}/bin:${this.env.PATH}`;
  }

  /** Installs the build under test into `prefix`, with CMake alone. */
  async installBuild() {
    await this.must("cmake", "--install", BUILD, "--prefix", this.prefix);
    this.addToPath();
  }

  /** Every path below `folder`, sorted. */
  async tree(folder, ...conditions) {
    const found = await this.must(
      "find",
      folder,
      "-mindepth",
      "1",
      ...conditions,
      "-printf",
      "%P\n",
    );
    return found.split("\n").filter(Boolean).sort();
  }

  async assertNoMention(text, ...paths) {
    const { code, stdout, stderr } = await this.run("grep", ["-rlF", text, ...paths]);
    assert.equal(code, 1, `${text} is named in:\n${stdout}${stderr}`);
  }
}
