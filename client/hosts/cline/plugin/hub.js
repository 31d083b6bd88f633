// Cline runs the sessions of all terminals in one hub, which has the variables of the first.
import { readdirSync, realpathSync } from "node:fs";
import { textOfFile } from "./files.js";

/** @param {string} pid */
const isHub = (pid) => textOfFile(`/proc/${pid}/cmdline`).includes("\0--cline-hub-daemon");

/** Only Linux tells. */
export const isInHub = () => isHub("self");

/**
 * Takes Reprise's variables from the Clines that run in `directory`, into this thread's own copy of
 * the environment. Nothing tells which of several has the session, so any of them turns Reprise
 * off, and none gives a ticket.
 * @param {string} directory
 */
export function adoptTerminalVariables(directory) {
  const terminals = readdirSync("/proc").flatMap((pid) => {
    if (!/^\d+$/.test(pid) || !/^\.?cline\n/.test(textOfFile(`/proc/${pid}/comm`)) || isHub(pid))
      return [];
    try {
      const isHere = realpathSync(`/proc/${pid}/cwd`) === realpathSync(directory);
      return isHere ? `\0${textOfFile(`/proc/${pid}/environ`)}` : [];
    } catch {
      return [];
    }
  });
  const ticket = terminals.length === 1 && terminals[0].split("\0REPRISE_CONTINUE=")[1];
  process.env.REPRISE_CONTINUE = ticket ? ticket.split("\0")[0] : "";
  if (terminals.length > 0)
    process.env.REPRISE = terminals.some((it) => /\0REPRISE=\s*off\s*\0/i.test(it)) ? "off" : "";
}
