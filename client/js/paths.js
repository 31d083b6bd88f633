// Where Reprise keeps its things, by the rules of proto/paths.cpp.
import { readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

// Not NodeJS.ProcessEnv, or the package's types would need @types/node.
/** @typedef {Record<string, string | undefined>} Environment */
/** @typedef {{socket: string, lock: string, spool: string}} Paths */

/**
 * @param {Environment} env
 * @returns {Paths}
 */
export function pathsFrom(env) {
  /** @param {string} name */
  const folder = (name) => {
    const value = env[name];
    return value && isAbsolute(value) ? value : undefined;
  };
  const runtime = folder("XDG_RUNTIME_DIR");
  const socketFolder = runtime
    ? join(runtime, "reprise")
    : join(folder("TMPDIR") ?? "/tmp", `reprise-${process.geteuid?.()}`);
  const states =
    folder("XDG_STATE_HOME") ?? join(folder("HOME") ?? userInfo().homedir, ".local/state");
  return {
    socket: resolve(env.REPRISE_SOCKET || join(socketFolder, "reprise.sock")),
    lock: join(states, "reprise/daemon.lock"),
    spool: join(states, "reprise/spool"),
  };
}

/**
 * The socket that the last daemon of this state folder listened on.
 * @param {Paths} paths
 * @returns {string | undefined}
 */
export function recordedSocket(paths) {
  try {
    return /^\d+\n(.+)\n$/s.exec(readFileSync(paths.lock, "utf8"))?.[1];
  } catch {
    return undefined;
  }
}
