import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Sandbox } from "../support/sandbox.js";
import * as wire from "../support/wire.js";

const box = new Sandbox();
before(() => box.client.call("daemon.info"));
after(() => box.close());

const raw = (bytes) => wire.raw(box, bytes);
const replies = (bytes) => wire.replies(box, bytes);
const { line, request } = wire;

const outcomes = (list) => list.map(({ id, error }) => [id, error?.code ?? "ok"]);

test("requests on one connection are answered in order, with their ids", async () => {
  const answers = await replies([1, "two", null, 4.5].map((id) => line(request(id))).join(""));
  assert.deepEqual(
    answers.map(({ id }) => id),
    [1, "two", null, 4.5],
  );
  assert.equal(answers[0].result.protocol, 1);
  assert.equal(answers[0].result.pid, box.daemonPid);
});

test("LSP framing works both ways, and counts bytes", async () => {
  const body = JSON.stringify(request("é"), null, 2);
  const framed = `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
  const parts = (await raw(framed + framed)).split(/Content-Length: (\d+)\r\n\r\n/);
  assert.equal(parts.length, 5);
  assert.equal(Buffer.byteLength(parts[2]), Number(parts[1]));
  assert.equal(JSON.parse(parts[4]).id, "é");
});

test("a notification takes effect and has no reply, even to an error", async () => {
  const call = box.session("notified");
  const usage = { session: call.ref, input_tokens: 5, output_tokens: 1 };
  const notes = [request(undefined, "session.usage", usage), request(undefined, "nope")];
  assert.equal(await raw(notes.map(line).join("") + line(notes)), "");
  assert.equal((await call("session.get")).usage.input_tokens, 10);
});

test("a batch is answered call by call", async () => {
  const [answers] = await replies(line([request(1), request(), request(2, "nope"), 7]));
  assert.deepEqual(outcomes(answers), [
    [1, "ok"],
    [2, -32601],
    [null, -32600],
  ]);
});

test("each kind of bad message has its code, and the connection goes on", async () => {
  const messages = [
    "{not json\n",
    "[]\n",
    line({ id: 1, method: "daemon.info" }),
    line({ ...request(2), method: 5 }),
    line(request({})),
    line(request(3, "session.get", [1])),
    `${"[".repeat(129)}${"]".repeat(129)}\n`,
    `"${"x".repeat(16 * 1024 * 1024)}"\n`,
    line(Array(10_001).fill(request())),
    line(request(4)),
  ];
  assert.deepEqual(outcomes(await replies(messages.join(""))), [
    [null, -32700],
    [null, -32600],
    [1, -32600],
    [2, -32600],
    [null, -32600],
    [3, -32602],
    [null, -32003],
    [null, -32003],
    [null, -32003],
    [4, "ok"],
  ]);
  assert.match(await raw("Content-Length: many\r\n\r\n{}"), /-32700.*Content-Length/);
});

test("a bad field is named, and nothing is stored", async () => {
  const session = { host: "test", id: "never", directory: box.project };
  const cases = [
    ["session.message", {}, /^session: expected an object/],
    ["session.message", { session: { ...session, id: "" } }, /^session.id: must not be empty/],
    ["session.message", { session: { host: "test", id: "never" } }, /^session.directory: needed/],
    [
      "session.message",
      { session: { ...session, directory: "here" } },
      /^session.directory: .*absolute/,
    ],
    ["session.message", { session, deliver: "no" }, /^deliver: expected true or false/],
    ["session.usage", { session, input_tokens: -1, output_tokens: 0 }, /^input_tokens: /],
    ["session.usage", { session, input_tokens: 1, output_tokens: 1e15 }, /^output_tokens: /],
    [
      "skills.load",
      { session, name: "a", invoker: "cat" },
      /^invoker: expected one of user, model/,
    ],
    ["session.list", { cursor: "x" }, /^cursor: /],
  ];
  for (const [method, params, message] of cases) {
    await assert.rejects(box.client.call(method, params), { code: -32602, message });
  }
  await assert.rejects(box.client.call("skills.load", { session, name: "a" }), { code: -32002 });
  await assert.rejects(box.client.call("session.get", { session }), { code: -32001 });
});

test("text that looks like SQL, or is half an emoji, stays text", async () => {
  const id = "'); DROP TABLE sessions; --%";
  await box.session(id, { agent: "cut \ud83d" })("session.message");
  const { sessions } = await box.client.call("session.list", { id_prefix: "');" });
  assert.deepEqual(
    sessions.map((it) => [it.id, it.agent]),
    [[id, "cut \ufffd"]],
  );
  assert.deepEqual((await box.client.call("session.list", { id_prefix: "%" })).sessions, []);
});
