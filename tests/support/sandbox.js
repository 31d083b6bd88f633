// A throw-away home and project, with the built programs. Nothing of the real environment gets in.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client, pathsFrom } from "../../client/js/index.js";
import { reapAtExit } from "./reaper.js";

export const SOURCE = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = resolve(process.env.REPRISE_BUILD ?? join(SOURCE, "build"));
export const BIN = join(BUILD, "bin");

/** Whether the programs were built with a sanitizer. */
export const isSanitized = () =>
  /__[at]san_init/.test(fs.readFileSync(join(BIN, "reprised"), "latin1"));

/** Whether the programs have the timers and watches of macOS, which the kernel does not show. */
export const isPortable = () =>
  fs.readFileSync(join(BUILD, "CMakeCache.txt"), "utf8").includes("REPRISE_PORTABLE:BOOL=ON");

/** Far more than anything needs. Only a hang reaches it. */
export const PATIENCE = 30_000;

/** Resolves with the first truthy result of `check`. */
export async function eventually(check, what = check.toString()) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(10)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`never happened: ${what}`);
}

/** Numbered lines, so that a test can tell if any is missing or doubled. */
export function bodyOf(name, size = 200) {
  let body = "";
  for (let line = 1; body.length < size; line++) {
    body += `${line}. Rule ${line} of ${name}: check the work before going on.\n`;
  }
  return `${body}End of ${name}.`;
}

export const count = (text, part) => text.split(part).length - 1;

export const modeOf = (path) => fs.statSync(path).mode & 0o777;

/** Empty if the process or the descriptor has gone. */
export function readProc(path) {
  try {
    return fs.readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** What the kernel says of each of a process's descriptors. */
export const descriptorsOf = (pid) =>
  fs
    .readdirSync(`/proc/${pid}/fdinfo`)
    .map((fd) => readProc(`${pid}/fdinfo/${fd}`))
    .join("");

/** Whether `pid` runs. A zombie that nobody has reaped does not. */
export const isAlive = (pid) => /\) [^Z] /.test(readProc(`${pid}/stat`));

export class Sandbox {
  /** The one whose folders the next is to share. */
  static #lender;
  #cleanups = [];
  #isLent = false;

  /** The sandbox that `make` creates has the folders of `box`, and leaves them and the daemon to it. */
  static within(box, make) {
    Sandbox.#lender = box;
    try {
      return make();
    } finally {
      Sandbox.#lender = undefined;
    }
  }

  /** It is removed, and its processes are ended, when the test `t` is over. */
  constructor(t, env = {}) {
    this.#isLent = Boolean(Sandbox.#lender);
    this.root =
      Sandbox.#lender?.root ?? fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "reprise-")));
    reapAtExit(this.root);
    this.home = join(this.root, "home");
    this.project = join(this.home, "project");
    this.state = join(this.home, ".local/state/reprise");
    fs.mkdirSync(join(this.project, ".git"), { recursive: true });
    const report = `log_path=${this.root}/sanitizer`;
    this.env = {
      HOME: this.home,
      XDG_RUNTIME_DIR: join(this.root, "run"),
      TMPDIR: this.root,
      PATH: `${BIN}:${dirname(process.execPath)}:/usr/bin:/bin`,
      ASAN_OPTIONS: report,
      UBSAN_OPTIONS: report,
      TSAN_OPTIONS: report,
      ...env,
    };
    this.paths = pathsFrom(this.env);
    this.client = this.newClient();
    t?.after(() => this.close());
  }

  newClient(options = {}) {
    return new Client({ env: this.env, timeout: PATIENCE, payloadTimeout: PATIENCE, ...options });
  }

  /** `path` is relative to the project. */
  write(path, content, mode) {
    const file = resolve(this.project, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, content, { mode });
    return file;
  }

  /** Writes a skill and returns its body. */
  skill(name, { root = ".agents/skills", size, body = bodyOf(name, size), ...header } = {}) {
    const fields = { name, description: `Does the ${name} job.`, ...header };
    const lines = Object.entries(fields).map(([key, value]) => `${key}: ${value}\n`);
    this.write(join(root, name, "SKILL.md"), `---\n${lines.join("")}---\n\n${body}\n`);
    return body;
  }

  settings(text) {
    return this.write(join(this.home, ".config/reprise/config.toml"), text);
  }

  /** Returns `(method, params) => result` for one session. */
  session(id = "s1", fields = {}) {
    const ref = { host: "test", id, directory: this.project, ...fields };
    const call = (method, params) => this.client.call(method, { session: ref, ...params });
    return Object.assign(call, { ref });
  }

  listSkills(params) {
    return this.client.call("skills.list", { directory: this.project, ...params });
  }

  /** Runs a program to its end. A failure is a result, not a rejection. */
  run(program, args = [], { env, cwd = this.project, input = "", timeout = PATIENCE } = {}) {
    return new Promise((done) => {
      const options = { env: { ...this.env, ...env }, cwd, timeout, maxBuffer: 1 << 28 };
      const child = execFile(program, args, options, (error, stdout, stderr) =>
        done({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
      child.stdin.on("error", () => {}).end(input);
    });
  }

  /** The output of a `reprise` command that must succeed. */
  async reprise(...args) {
    const { code, stdout, stderr } = await this.run("reprise", args);
    if (code !== 0) throw new Error(`reprise ${args.join(" ")}: exit ${code}: ${stderr}`);
    return stdout;
  }

  /** Starts a program that the sandbox ends. `output` gathers what it prints. */
  start(program, args = [], env = {}) {
    const child = spawn(program, args, {
      env: { ...this.env, ...env },
      cwd: this.project,
      stdio: ["ignore", "pipe", "pipe"],
    });
    child.output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => (child.output += text));
    }
    child.ended = once(child, "exit");
    this.atClose(() => {
      child.kill("SIGKILL");
      return child.ended;
    });
    return child;
  }

  /** Whether `pid` runs with this sandbox's environment. */
  #owns(pid) {
    return readProc(`${pid}/environ`).includes(this.root) && isAlive(pid);
  }

  /** The pid of this sandbox's daemon, if one runs. */
  get daemonPid() {
    const pid =
      fs.existsSync(this.paths.lock) && parseInt(fs.readFileSync(this.paths.lock, "utf8"));
    return pid && this.#owns(pid) ? pid : undefined;
  }

  /** Every `reprised` of this sandbox, with or without the lock. */
  daemons() {
    const isDaemon = (pid) => readProc(`${pid}/comm`) === "reprised\n";
    return fs
      .readdirSync("/proc")
      .map(Number)
      .filter((pid) => isDaemon(pid) && this.#owns(pid));
  }

  /** The bytes of every file in the state folder. */
  storedBytes() {
    const names = fs.readdirSync(this.state, { recursive: true });
    const paths = names.map((name) => join(this.state, name));
    const files = paths.filter((path) => fs.statSync(path, { throwIfNoEntry: false })?.isFile());
    return files.map((file) => fs.readFileSync(file, "latin1")).join("");
  }

  async killDaemon(signal = "SIGKILL") {
    const pid = this.daemonPid;
    process.kill(pid, signal);
    await eventually(() => !isAlive(pid));
  }

  spooled() {
    return fs.existsSync(this.paths.spool) ? fs.readdirSync(this.paths.spool).sort() : [];
  }

  atClose(cleanup) {
    this.#cleanups.unshift(cleanup);
  }

  /** Fails if a sanitizer reported anything, in any program, leaks at a clean stop included. */
  async close() {
    const failures = [];
    for (const cleanup of [...this.#cleanups, () => this.#isLent || this.#remove()]) {
      try {
        await cleanup();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 1) throw new AggregateError(failures, failures.join("\n"));
    if (failures.length === 1) throw failures[0];
  }

  async #remove() {
    const pid = this.daemonPid;
    if (pid) {
      try {
        process.kill(pid, "SIGCONT");
        process.kill(pid, "SIGTERM");
      } catch (error) {
        // It was ending already.
        if (error.code !== "ESRCH") throw error;
      }
      await eventually(() => !isAlive(pid));
    }
    const reports = fs
      .readdirSync(this.root)
      .filter((name) => name.startsWith("sanitizer"))
      .map((name) => fs.readFileSync(join(this.root, name), "utf8"));
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    if (reports.length > 0) throw new Error(reports.join("\n"));
  }
}

/** "catalog", "skill:alpha", ... for each injection or omission. */
export const labels = (items) =>
  items.map(({ kind, name }) => (kind === "skill" ? `skill:${name}` : kind));

export const textOf = (replay) => replay.injections.map(({ text }) => text).join("\n");
