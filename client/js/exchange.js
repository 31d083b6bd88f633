// One request on one connection. A connection costs microseconds, and none stays open to keep a
// host's process alive.
import { statSync } from "node:fs";
import { createConnection } from "node:net";
import { TimedOut, Unavailable } from "./errors.js";

/**
 * @typedef {{reply: string} | {failure: "absent" | "busy" | "hung up"}} Outcome
 * `absent`: nothing listens. `busy`: the backlog is full. In both, nothing was sent.
 */

/**
 * Rejects with TimedOut at the deadline.
 * @param {string} path
 * @param {string} line
 * @param {number} deadline On the clock of `performance.now()`.
 * @returns {Promise<Outcome>}
 */
export async function exchange(path, line, deadline) {
  const owner = ownerOf(path);
  if (owner === undefined) return { failure: "absent" };
  // Node cannot ask for SO_PEERCRED. Whoever bound the socket owns its file.
  if (owner !== process.geteuid?.()) throw new Unavailable(`${path} belongs to another user`);

  const socket = createConnection(path);
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  try {
    return await new Promise((resolve, reject) => {
      const late = () => reject(new TimedOut());
      timer = setTimeout(late, Math.max(0, deadline - performance.now()));
      let connected = false;
      let reply = "";
      socket.setEncoding("utf8");
      socket.on("connect", () => {
        connected = true;
        socket.write(line);
      });
      socket.on("data", (/** @type {string} */ text) => {
        reply += text;
        if (text.endsWith("\n")) resolve({ reply });
      });
      socket.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
        if (!connected) resolve({ failure: error.code === "EAGAIN" ? "busy" : "absent" });
      });
      socket.on("close", () => resolve({ failure: connected ? "hung up" : "absent" }));
    });
  } finally {
    clearTimeout(timer);
    socket.destroy();
  }
}

/** @param {string} path */
function ownerOf(path) {
  try {
    return statSync(path).uid;
  } catch {
    return undefined;
  }
}
