// Asks whether a pin holds a tool call. `reprise-hook` decides, and needs no daemon to refuse one.
import { execFile } from "node:child_process";
import { programBeside } from "../js/paths.js";
import { daemonProgram } from "./environment.js";

/** @import { Link } from "./link.js" */

const TIME_LIMIT_MS = 10_000;

/**
 * Resolves with what the model is to be told in place of the call's result, if the call is held.
 * It never rejects.
 * @param {Link} link
 * @param {string} tool
 * @param {unknown} args
 * @returns {Promise<string | undefined>}
 */
export async function reasonToHold(link, tool, args) {
  try {
    const { host, id, parent, directory, trusted, unsaved } = link.ref;
    const session = { host, id, parent, directory, trusted, unsaved };
    const output = await runHook(host, JSON.stringify({ session, tool, arguments: args }));
    const { reason, line } = JSON.parse(output || "{}");
    if (line) link.screen.announce(line);
    return reason;
  } catch (error) {
    link.screen.warn(error);
    return undefined;
  }
}

/**
 * @param {string} host
 * @param {string} input
 * @returns {Promise<string>}
 */
function runHook(host, input) {
  const program = programBeside(daemonProgram(), "reprise-hook");
  return new Promise((resolve, reject) => {
    const child = execFile(program, [host, "Guard"], { timeout: TIME_LIMIT_MS }, (error, output) =>
      error ? reject(error) : resolve(output),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}
