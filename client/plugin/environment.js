// What a plugin learns from the process that it runs in.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { pathsFrom } from "../js/paths.js";
import { spoolFact } from "../js/spool.js";
import { Patience } from "./link.js";

/** @import { Client } from "../js/client.js" */
/** @import { SessionRef } from "../js/protocol.js" */

/** The daemon's path, if `reprise connect` has written it above the bundled plugin. */
export const daemonProgram = () =>
  typeof REPRISE_DAEMON === "string" ? REPRISE_DAEMON.replace(/^~(?=\/)/, homedir) : undefined;

/** The plugin may have come with a user's dotfiles to a machine that has no Reprise. */
function isInstalled() {
  const program = daemonProgram();
  const onPath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "reprised"));
  return !program || [program, ...onPath].some(existsSync);
}

/** The one that the host was started with, if by `reprise continue`. */
export const ticket = () => process.env.REPRISE_CONTINUE?.slice(0, 100) || undefined;

/** Whether the host runs as the summarizer of a compaction by Reprise. */
export const isSummarizer = () => Boolean(process.env.COMPACTION_UNDERWAY);

/**
 * Leaves word that a session goes on with Reprise off, so that this stays out if it is resumed
 * with Reprise on. It starts no daemon, and never throws.
 * @param {SessionRef} ref
 */
export function noteOff({ host, id, unsaved }) {
  const session = { host, id, unsaved };
  try {
    if (isInstalled())
      spoolFact(pathsFrom(process.env).spool, "session.off", { session, at: Date.now() });
  } catch {
    // There is nobody to tell.
  }
}

/**
 * The settings that a plugin obeys by itself. If the daemon is late with them, it still refuses a
 * session in a folder where Reprise is off.
 * @param {Client} daemon
 * @param {string} host
 * @param {string} directory
 */
export async function clientSettings(daemon, host, directory) {
  if (process.env.REPRISE?.trim().toLowerCase() === "off") return { off: true, announce: false };
  return daemon
    .call("settings.client", { host, directory }, { timeout: Patience.payload })
    .catch(() => ({ off: !isInstalled(), announce: true }));
}

/** The variables that may name a folder of skills, for a session's `setup`. */
export const folderVariables = () =>
  Object.entries(process.env)
    .filter(([name, value]) => /(^|_)(HOME|DIR|DATA)$/.test(name) && isAbsolute(value ?? ""))
    .map(([name, value]) => `${name}=${value}`);
