import assert from "node:assert/strict";
import { test } from "node:test";

import { answering } from "../support/past.js";
import { Sandbox } from "../support/sandbox.js";

async function withMessages(t, ...messages) {
  const box = new Sandbox(t);
  const call = box.session("s1");
  for (const words of messages) await call("session.message", { words });
  const kept = async () => (await call("session.words")).words.flatMap((it) => it.text || []);
  return { box, call, kept };
}

test("on a terminal it shows what it would erase, and asks", async (t) => {
  const messages = [
    "Move the cache to Redis, and keep the API",
    "No redis: TOKEN=hunter2",
    "Go on",
  ];
  const { box, call, kept } = await withMessages(t, ...messages);
  await call("session.activity", { commands: [{ command: "redis-cli ping", failed: true }] });
  const matching = ["forget", "--matching", "Redis"];
  const shown = await answering(box, matching, /Erase it\?/, "n");
  assert.match(
    shown,
    /- redis-cli ping\n {2}- Move the cache to Redis, and keep the API\n {2}- No redis: TOKEN=\*\*\*\n/,
  );
  assert.match(shown, /Nothing was erased/);
  assert.equal((await kept()).length, 3);
  assert.match(await answering(box, matching, /Erase it\?/, "y"), /Withdrew 2 messages, 1 command/);
  assert.deepEqual(await kept(), ["Go on"]);

  assert.match(
    await answering(box, ["forget"], /Erase it\?/, "n"),
    /session "Go on"[^]*3 messages/,
  );
  assert.deepEqual(await kept(), ["Go on"]);
  assert.match(await answering(box, ["forget", "--yes"], /Forgot/, ""), /Forgot s1/);
  await assert.rejects(kept);
});

test("--matching and unpin: find a text in any script and either normal form", async (t) => {
  for (const [text, sought] of [
    ["Ромашка", "ромашка"],
    ["数据库连接超时", "数据库超时"],
    ["Cafe\u0301", "CAF\u00c9"],
  ]) {
    const { box, call, kept } = await withMessages(t, "Begin", `On ${text}`, `pin: Mind ${text}`);
    await call("session.message", { words: `unpin: ${sought}` });
    assert.deepEqual((await call("pins.list")).pins, []);
    await call("session.compacted");
    await call("session.summary", { text: `One line.\nAnother on ${text}.` });
    await call("session.compaction_failed", { reason: `No room for ${text}` });
    await box.reprise("forget", "--matching", sought);
    assert.deepEqual(await kept(), ["Begin"]);
    assert.ok(!box.storedBytes().includes(Buffer.from(text).toString("latin1")), text);
  }
});
