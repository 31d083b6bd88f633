// Where Reprise keeps its things, by the rules of proto/paths.cpp.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";

// Not NodeJS.ProcessEnv, or the package's types would need @types/node.
/** @typedef {Record<string, string | undefined>} Environment */
/** @typedef {{socket: string, secondSocket: string, lock: string, spool: string, unanswered: string}} Paths */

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
  // If the daemon cannot use the folder for another reason, its lock file says where it listens.
  const socketFolder =
    runtime && !isAnothers(runtime)
      ? join(runtime, "reprise")
      : join(folder("TMPDIR") ?? "/tmp", `reprise-${process.geteuid?.()}`);
  const chosen = folder("XDG_STATE_HOME");
  const shared = chosen
    ? join(chosen, "reprise")
    : followSignpost(join(folder("HOME") ?? userInfo().homedir, ".local/state/reprise"));
  const own = join(shared, "machines", `${hostname()}-${machineId().slice(0, 8)}`, "reprise");
  const state = existsSync(own) ? own : shared;
  return {
    socket: resolve(env.REPRISE_SOCKET || join(socketFolder, "reprise.sock")),
    secondSocket: join(dirname(state), "reprise.sock"),
    lock: join(state, "daemon.lock"),
    spool: join(state, "spool"),
    unanswered: join(state, "unanswered"),
  };
}

function machineId() {
  try {
    return readFileSync("/etc/machine-id", "utf8").trim();
  } catch {
    return "";
  }
}

/** @param {string} folder */
const isAnothers = (folder) => existsSync(folder) && statSync(folder).uid !== process.geteuid?.();

/** @param {string} usual The state folder, unless XDG_STATE_HOME has moved it. */
function followSignpost(usual) {
  const link = join(usual, "moved-to");
  return existsSync(link) && !existsSync(join(usual, "state.db")) ? realpathSync(link) : usual;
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

/**
 * The program `name` that was installed with `daemon`, or else the bare name, for PATH to find.
 * @param {string | undefined} daemon
 * @param {string} name
 */
export function programBeside(daemon, name) {
  const sibling = daemon && join(dirname(daemon), name);
  return sibling && existsSync(sibling) ? sibling : name;
}
