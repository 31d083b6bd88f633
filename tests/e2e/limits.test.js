// Each limit of docs/protocol.md, against a daemon that has little memory.
import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { after, before, test } from "node:test";
import { eventually, isSanitized, Sandbox } from "../support/sandbox.js";
import { connect, line, replies, request } from "../support/wire.js";

const MIB = 1 << 20;
const box = new Sandbox(undefined, { REPRISE_AUTOSTART: "0" });
const session = box.session().ref;
let daemon;

before(async () => {
  const sanitized = isSanitized();
  if (sanitized) console.log("skipped: the memory cap, as ASan reserves terabytes");
  daemon = box.start("prlimit", [`--as=${sanitized ? "unlimited" : 200 * MIB}`, "reprised"]);
  await eventually(() => daemon.output.includes("listening on"));
  box.skill("alpha");
  await box.session()("session.compacted");
});
after(() => box.close());

const fact = (method, params, fields) =>
  line(request(1, method, { session: { ...session, ...fields }, ...params }));
const query = (method, params) => line(request(1, method, { directory: box.project, ...params }));
const text = (size) => "x".repeat(size);
const items = (count) => Array(count).fill("a");

const PAST_A_LIMIT = {
  "a message's size": [() => `"${text(256 * MIB)}"\n`, /16 MiB/],
  "a message's values": [() => `[${"[],".repeat(5 * MIB)}0]\n`, /250000 values/],
  nesting: [() => `${"[".repeat(200_000)}\n`, /128 levels/],
  "a batch": [() => line(Array(10_001).fill(request(1))), /10000 calls/],
  "an id": [() => fact("session.message", {}, { id: text(15 * MIB) }), /^session.id: /],
  "a key": [() => fact("session.message", { key: text(4097) }), /^key: /],
  "a call": [() => fact("session.message", { call: text(4097) }), /^call: /],
  "a skill's name": [() => fact("skills.load", { name: text(4097) }), /^name: /],
  "a query": [() => query("skills.list", { query: text(4097) }), /^query: /],
  "a model": [() => fact("session.message", {}, { model: text(15 * MIB) }), /^session.model: /],
  "an agent": [() => fact("session.message", {}, { agent: text(MIB) }), /^session.agent: /],
  "a bookmark": [() => fact("session.message", {}, { bookmark: text(65_536) }), /bookmark: /],
  "denied skills": [() => fact("session.message", {}, { denied_skills: items(20_000) }), /denied/],
  "listed skills": [() => fact("session.message", {}, { listed_skills: items(70_000) }), /listed/],
  "kept items": [() => fact("session.compacted", { key: "k", kept: items(10_001) }), /^kept: /],
  "synced items": [() => fact("session.sync", { loaded: items(10_001), present: [] }), /^loaded: /],
  "confirmed items": [
    () => fact("session.confirm", { injected: items(10_001), present: [] }),
    /^injected: /,
  ],
  "a summary": [() => fact("session.summary", { text: text(15 * MIB) }), /1 MiB/],
  "a hand-off": [() => fact("session.compacted", { handoff: text(15 * MIB) }), /256 KiB/, -32004],
  "the pins": [() => query("pins.set", { text: text(15 * MIB) }), /pins.total_tokens/],
  "a skill's file": [
    () => {
      truncateSync(box.write(".agents/skills/alpha/huge", ""), 4000 * MIB);
      return query("skills.read", { name: "alpha", file: "huge" });
    },
    /1 MiB/,
  ],
};

for (const [name, [message, cause, code = -32003]] of Object.entries(PAST_A_LIMIT)) {
  test(`past the limit on ${name}: a refusal, and the connection goes on`, async () => {
    const [refusal, next] = await replies(box, message() + line(request(2)));
    assert.match(refusal.error.message, cause);
    assert.deepEqual([refusal.error.code, next.result.pid], [code, daemon.pid]);
  });
}

test("a message just within the limits is answered", async () => {
  const params = { text: text(14 * MIB), unknown: items(240_000) };
  const [answer] = await replies(box, fact("session.message", params));
  assert.equal(answer.result.epoch, 1);
});

test("half-sent messages cannot add up to more memory than there is", async () => {
  const half = Buffer.alloc(15 * MIB, " ");
  const sockets = [];
  for (let i = 0; i < 30; i++) {
    sockets.push((await connect(box)).resume());
    await new Promise((sent) => sockets[i].write(half, sent));
  }
  await eventually(() => sockets.filter((socket) => !socket.closed).length === 3);
  assert.ok(!sockets[29].closed);
  assert.equal((await box.client.call("daemon.info")).pid, daemon.pid);
});
