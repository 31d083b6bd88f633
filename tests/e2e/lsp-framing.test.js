// Content-Length framing, against the library that VS Code's language clients use.
import assert from "node:assert/strict";
import { createConnection } from "node:net";
import { test } from "node:test";
import rpc from "vscode-jsonrpc/node.js";
import { eventually, PATIENCE, Sandbox, textOf } from "../support/sandbox.js";

// The library has no deadline, and a wrong length leaves it waiting.
const options = { timeout: 2 * PATIENCE };

async function connect(box) {
  await box.client.call("daemon.info");
  const socket = createConnection(box.paths.socket);
  const connection = rpc.createMessageConnection(
    new rpc.SocketMessageReader(socket),
    new rpc.SocketMessageWriter(socket),
  );
  connection.listen();
  box.atClose(() => {
    connection.dispose();
    socket.destroy();
  });
  return connection;
}

test("requests that are sent together each get their answer", options, async (t) => {
  const box = new Sandbox(t);
  const connection = await connect(box);
  const [info, list] = await Promise.all([
    connection.sendRequest("daemon.info"),
    connection.sendRequest("session.list", { directory: box.project }),
  ]);
  assert.equal(info.pid, box.daemonPid);
  assert.deepEqual(list.sessions, []);
});

test("an error has its code, and the connection goes on", options, async (t) => {
  const box = new Sandbox(t);
  const connection = await connect(box);
  await assert.rejects(connection.sendRequest("no.such"), { code: rpc.ErrorCodes.MethodNotFound });
  const session = { host: "test", id: "unknown" };
  await assert.rejects(connection.sendRequest("session.get", { session }), { code: -32001 });
  assert.equal((await connection.sendRequest("daemon.info")).pid, box.daemonPid);
});

test("lengths count bytes, both ways", options, async (t) => {
  const box = new Sandbox(t);
  const body = box.skill("alpha", { body: "Größe 日本語 🎉\n".repeat(5000).trim() });
  const connection = await connect(box);
  const session = box.session("séance-日本-🎉").ref;
  const replay = await connection.sendRequest("skills.load", { session, name: "alpha" });
  assert.ok(textOf(replay).includes(body));
  assert.equal((await connection.sendRequest("session.get", { session })).id, session.id);
});

test("a subscriber gets events in the same framing", options, async (t) => {
  const box = new Sandbox(t);
  const connection = await connect(box);
  const events = [];
  connection.onNotification("event", (event) => events.push(event));
  assert.deepEqual(await connection.sendRequest("events.subscribe", {}), {});
  const session = box.session("séance");
  await session("session.usage", { input_tokens: 10, output_tokens: 1 });
  await eventually(() => events.length > 0);
  assert.deepEqual(events, [{ method: "session.usage", ...session.ref, epoch: 0 }]);
  assert.equal((await connection.sendRequest("daemon.info")).sessions, 1);
});
