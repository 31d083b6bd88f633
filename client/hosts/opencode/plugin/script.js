// Runs one of a skill's scripts.
import { spawn } from "node:child_process";

const TIME_LIMIT_MS = 10 * 60 * 1000;
const MOST_OUTPUT = 1024 * 1024;
/** For the last output, when a process that the script left behind holds the pipes open. */
const LINGER_MS = 200;

/**
 * Resolves with standard output and error together. Rejects, with the same, if the script fails.
 * @param {string} file
 * @param {string[]} args Passed as they are: there is no shell.
 * @param {string} folder
 * @param {AbortSignal} abort
 * @returns {Promise<string>}
 */
export function runScript(file, args, folder, abort) {
  return new Promise((resolve, reject) => {
    abort.throwIfAborted();
    const child = spawn(file, args, {
      cwd: folder,
      detached: true, // Its own process group, so that its children end with it.
      stdio: ["ignore", "pipe", "pipe"],
    });
    let output = "";
    let failure = "";
    /** @param {string} cause */
    const kill = (cause) => {
      failure = cause;
      try {
        if (child.pid) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    };
    const onAbort = () => kill("was cancelled");
    let timer = setTimeout(() => kill("ran for ten minutes and was stopped"), TIME_LIMIT_MS);
    const finish = () => {
      clearTimeout(timer);
      abort.removeEventListener("abort", onAbort);
      child.stdout.destroy();
      child.stderr.destroy();
      if (failure) reject(new Error(`The script ${failure}.\n${output}`));
      else resolve(output || "The script succeeded and printed nothing.");
    };

    abort.addEventListener("abort", onAbort);
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
        if (output.length >= MOST_OUTPUT) return;
        output += text;
        if (output.length >= MOST_OUTPUT) output += "\n(Further output was dropped.)";
      });
    }
    child.on("error", (error) => {
      failure = `could not be run: ${error.message}`;
      finish();
    });
    child.on("exit", (code, signal) => {
      if (code !== 0) failure ||= signal ? `was killed by ${signal}` : `failed with exit ${code}`;
      clearTimeout(timer);
      timer = setTimeout(finish, LINGER_MS);
    });
    child.on("close", finish);
  });
}
