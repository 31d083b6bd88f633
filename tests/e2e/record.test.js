// The host's record is the truth: whatever the hooks missed, a later one reads from there.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Transcript } from "../support/claude-rows.js";
import { setUpHook } from "../support/hooks.js";
import { count, eventually, textOf } from "../support/sandbox.js";
import { wordsIn } from "../support/words.js";

async function setUp(t) {
  const it = await setUpHook(t, "claude-code");
  const isRead = async () =>
    (await it.call("session.cursor")).cursor?.offset === fs.statSync(it.transcript).size;
  /** Runs one hook, and waits for what it reads afterwards. Returns the next replay. */
  const replay = async () => {
    await it.hook("SessionStart", { source: "startup" });
    await it.hook("PostToolBatch");
    await eventually(isRead);
    return { text: textOf(await it.call("session.preview")) };
  };
  return { ...it, rows: new Transcript(it.transcript, it.box.project), replay };
}

test("field report 56: a session from before connect has its todo and its failure", async (t) => {
  const { rows, hook, call } = await setUp(t);
  rows.say("Mend the parser.");
  rows.call("TaskCreate", { subject: "Handle tabs" }, "", { toolUseResult: { task: { id: "1" } } });
  rows.call("TaskUpdate", { taskId: "1", status: "in_progress" });
  rows.shell("make test", "lexer.c:9: error: stray tab", 2).answer();
  await hook("SessionStart", { source: "resume" });
  const text = textOf(await call("session.preview"));
  assert.match(text, /\[in_progress\] Handle tabs/);
  assert.match(text, /\[failed\] make test.*\n.*lexer\.c:9: error: stray tab/);
});

test("a compaction that no hook saw is replayed at the next one, as things stand then", async (t) => {
  const { rows, hook, call } = await setUp(t);
  rows.say("Mend the parser.").shell("make test", "error: stray tab", 2).compact();
  rows.shell("make test").answer().say("Now the docs.").answer();
  const text = await hook("UserPromptSubmit");
  assert.deepEqual(wordsIn({ text }), ["answered: Mend the parser."]);
  assert.doesNotMatch(text, /stray tab/);
  assert.equal(await hook("UserPromptSubmit"), "");
  assert.equal((await call("session.history")).compactions.length, 1);
});

test("after the state is lost, a replay that the record shows is not sent again", async (t) => {
  const { box, rows, hook } = await setUp(t);
  await box.reprise("pin", "Never push to main.");
  rows.say("Mend the parser.").shell("make test", "error: stray tab", 2);
  await hook("PreCompact");
  const first = await hook("SessionStart", { source: "compact" });
  assert.equal(count(first, "Mend the parser."), 1);
  rows.compact().injected(first).answer();

  await box.killDaemon();
  for (const name of fs.readdirSync(box.state).filter((it) => it.startsWith("state.db")))
    fs.rmSync(join(box.state, name));
  await box.reprise("pin", "Never push to main.");
  assert.equal(await hook("UserPromptSubmit"), "");
});

test("field report 58: a pin that a later row removes stays gone", async (t) => {
  const { rows, replay } = await setUp(t);
  rows.say("pin: Leave the schema alone.").answer().say("pin: Use tabs.").answer();
  for (let i = 0; i < 200; i++) rows.shell("cat log", "x".repeat(50_000));
  rows.answer().say("unpin: schema").answer();
  const { text } = await replay();
  assert.match(text, /Use tabs/);
  assert.doesNotMatch(text, /schema/);
});

test("field report 59: a row of 9 MiB hides nothing before it", async (t) => {
  const { rows, replay } = await setUp(t);
  rows.say("Find the leak.").shell("cat dump", "x".repeat(9 << 20));
  assert.deepEqual(wordsIn(await replay()), ["current: Find the leak."]);
});

test("a row past the limit is passed over, and that is reported", async (t) => {
  const { box, rows, replay } = await setUp(t);
  rows.say("Find the leak.").shell("cat dump", "x".repeat(33 << 20));
  rows.answer().say("And mend it.");
  assert.deepEqual(wordsIn(await replay()), ["answered: Find the leak.", "current: And mend it."]);
  assert.match((await box.run("reprise", ["doctor"])).stdout, /1 of their recent rows .* 32 MiB/);
});

test("doctor says when a host writes many rows of an unknown kind", async (t) => {
  const { box, rows, replay } = await setUp(t);
  const doctor = async () => (await replay(), (await box.run("reprise", ["doctor"])).stdout);
  rows.say("Hello.").row({ type: "hologram" });
  assert.doesNotMatch(await doctor(), /hologram/);
  for (let i = 0; i < 49; i++) rows.row({ type: "hologram" });
  assert.match(await doctor(), /Claude Code's transcripts: 50 .*\(hologram\)/);
});

test("field report 60: messages stay in their order when the clock is set back", async (t) => {
  const { rows, hook, replay } = await setUp(t);
  rows.time = Date.now() - 10_000;
  rows.say("Use tabs.").answer();
  await hook("Stop");
  rows.time -= 3_600_000;
  rows.say("No, use spaces.");
  assert.deepEqual(wordsIn(await replay()), ["answered: Use tabs.", "current: No, use spaces."]);
});

test("field report 61: many rewinds are followed in one reading, also by recall", async (t) => {
  const { box, rows, replay } = await setUp(t);
  const expected = [];
  for (let i = 0; i < 30; i++) {
    const kept = rows.say(`Kept ${i}.`).answer().last;
    expected.push(`answered: Kept ${i}.`);
    rows.time -= 2000; // Times say nothing of what a rewind undoes.
    rows
      .say(`Dropped ${i}.`)
      .shell(`make dropped${i}`, `error: ${"x".repeat(100_000)}`, 1)
      .answer();
    rows.last = kept;
  }
  rows.say("The end.");
  const found = await replay();
  assert.deepEqual(wordsIn(found), [...expected, "current: The end."]);
  assert.doesNotMatch(found.text, /dropped/i);
  assert.match(await box.reprise("recall", "dropped"), /Nothing matches/);
  assert.match(await box.reprise("recall", "Kept 29"), /Kept 29/);
});

test("a session that runs through the upgrade from 0.2.0 gets nothing twice", async (t) => {
  const { box, rows, hook, call, transcript } = await setUp(t);
  // As that release's hooks have left it: the compaction is replayed, and its row is not read.
  rows.say("Mend the parser.").answer();
  const bookmark = { transcript, offset: fs.statSync(transcript).size, compacted_at: Date.now() };
  const session = box.session("s1", { host: "claude-code", bookmark });
  await session("session.message", { words: { text: "Mend the parser.", at: rows.time } });
  const replay = textOf(await session("session.compacted"));
  rows.time = Date.now();
  rows.compact().injected(replay).answer();

  assert.equal(await hook("UserPromptSubmit"), "");
  const { compactions } = await call("session.history");
  assert.deepEqual(
    compactions.map(({ confirmed }) => confirmed),
    [true],
  );
});

test("events move the cursor only from where it stands", async (t) => {
  const { call } = await setUp(t);
  const say = (text, from, to) =>
    call("session.events", { events: [{ type: "user_message", text }], from, to });
  assert.equal((await say("First.", undefined, { at: 1 })).moved, undefined);
  assert.deepEqual((await say("Again.", undefined, { at: 1 })).moved.cursor, { at: 1 });
  await say("Second.", { at: 1 }, { at: 2 });
  assert.deepEqual(
    (await call("session.words")).words.map(({ text }) => text),
    ["First.", "Second."],
  );
  await assert.rejects(
    call("session.events", { events: [{ type: "dance" }] }),
    /events\[0\]\.type/,
  );
});
