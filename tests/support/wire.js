// The daemon's socket without a client library.
import { once } from "node:events";
import { createConnection } from "node:net";
import { buffer } from "node:stream/consumers";

export const request = (id, method = "daemon.info", params) => ({
  jsonrpc: "2.0",
  id,
  method,
  params,
});

export const line = (message) => `${JSON.stringify(message)}\n`;

/** Sends `bytes`, closes its own side, and returns all that comes back. */
export async function raw(box, bytes) {
  const socket = createConnection(box.paths.socket);
  socket.end(bytes);
  return (await buffer(socket)).toString();
}

export async function replies(box, bytes) {
  return (await raw(box, bytes)).split("\n").filter(Boolean).map(JSON.parse);
}

/** A connection that lasts as long as the sandbox, unless the daemon hangs up. */
export async function connect(box) {
  const socket = createConnection(box.paths.socket);
  box.atClose(() => socket.destroy());
  await once(socket, "connect");
  return socket.on("error", () => {});
}
