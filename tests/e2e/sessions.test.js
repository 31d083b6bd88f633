import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { labels, Sandbox } from "../support/sandbox.js";

function setUp(t) {
  const box = new Sandbox(t);
  for (const name of ["alpha", "beta"]) box.skill(name);
  return { box, call: box.session() };
}

test("usage: totals add up, the last figures of a key win, a compaction clears the context", async (t) => {
  const { box, call } = setUp(t);
  const usage = (key, input_tokens, more) =>
    call("session.usage", { key, input_tokens, output_tokens: 10, ...more });
  await usage("u1", 0);
  assert.deepEqual(await usage("u1", 100, { cached_tokens: 60 }), {
    context_tokens: 110,
    limit: 200_000,
    action: "none",
    repeat: true,
  });
  await usage("u2", 500);
  assert.equal((await usage("u1", 200, { cached_tokens: 50 })).context_tokens, 510);
  assert.equal((await usage("summary", 40, { auxiliary: true })).context_tokens, 510);

  await call("session.compacted");
  assert.equal((await usage("u2", 500)).context_tokens, null);
  await box.killDaemon();
  assert.deepEqual((await call("session.get")).usage, {
    context_tokens: null,
    input_tokens: 740,
    output_tokens: 30,
    cached_tokens: 50,
  });
  await usage("u3", 70);
  await usage("u4", 90);
  await call("session.summary", { text: "So far." });
  const [{ tokens_before, tokens_after, summary }] = (await call("session.history")).compactions;
  assert.deepEqual([tokens_before, tokens_after, summary], [510, 80, "So far."]);
});

test("a call sent again gets the same answer and records nothing", async (t) => {
  const { box, call } = setUp(t);
  const first = await call("session.compacted", { call: "x" });
  await call("session.message");
  await box.killDaemon();
  assert.deepEqual(await call("session.compacted", { call: "x" }), first);
  await assert.rejects(
    call("session.message", { call: "x" }),
    /already used for session.compacted/,
  );

  for (let i = 0; i < 2; i++)
    await call("session.usage", { call: "y", input_tokens: 5, output_tokens: 0 });
  const { epoch, usage } = await call("session.get");
  assert.deepEqual([epoch, usage.input_tokens], [1, 5]);
});

test("deliver: false makes a payload owed again, once, until its epoch ends", async (t) => {
  const { call } = setUp(t);
  await call("skills.load", { name: "alpha" });
  const lost = await call("session.compacted", { key: "c1", call: "x" });
  const takeBack = () => call("session.compacted", { key: "c1", call: "x", deliver: false });
  assert.deepEqual((await takeBack()).injections, []);
  assert.equal((await call("session.history")).compactions[0].replayed[0].delivered, false);
  const again = await call("session.compacted", { key: "c1" });
  assert.deepEqual([again.repeat, again.injections], [true, lost.injections]);
  await takeBack();
  assert.deepEqual((await call("session.pending")).injections, []);

  await call("skills.load", { name: "beta", call: "z" });
  await call("session.compacted", { key: "c2" });
  await call("skills.load", { name: "beta", call: "z", deliver: false });
  assert.deepEqual((await call("session.pending")).injections, []);
});

test("an undelivered skill comes with the next message, unless it is loaded first", async (t) => {
  const { call } = setUp(t);
  for (const name of ["alpha", "beta"]) await call("skills.load", { name, deliver: false });
  await call("skills.load", { name: "beta" });
  const { injections } = await call("session.message", { key: "m1" });
  assert.deepEqual(labels(injections), ["catalog", "skill:alpha"]);
  assert.deepEqual(
    injections.map(({ anchor }) => anchor),
    ["m1", "m1"],
  );
});

test("the context is this epoch's injections, unchanged, without answers to loads", async (t) => {
  const { box, call } = setUp(t);
  await call("session.message", { key: "m1" });
  await call("skills.load", { name: "alpha" });
  const replay = await call("session.compacted", { key: "c1" });
  await call("skills.load", { name: "beta" });
  box.skill("gamma");
  await call("session.message", { key: "m2", deliver: false });

  const { injections } = await call("session.context");
  assert.deepEqual(injections.slice(0, 2), replay.injections);
  assert.deepEqual(
    injections.slice(2).map(({ kind, anchor }) => [kind, anchor]),
    [["catalog", "m2"]],
  );
  assert.deepEqual((await call("session.context")).injections, injections);
  assert.deepEqual((await call("session.pending")).injections, []);
});

test("sync: a session older than the daemon gets what its context lacks", async (t) => {
  const { call } = setUp(t);
  const read = { compaction_key: "c1", loaded: ["alpha", "beta", "lost"], present: ["beta"] };
  const replay = await call("session.sync", read);
  assert.deepEqual(labels(replay.injections), ["catalog", "skill:alpha"]);
  assert.deepEqual(
    replay.omitted.map(({ reason }) => reason),
    ["not_found", "host_keeps"],
  );
  assert.equal((await call("session.history")).compactions[0].inferred, true);
  assert.equal((await call("session.compacted", { key: "c1" })).repeat, true);

  assert.deepEqual((await call("session.sync", read)).injections, replay.injections);
  const complete = await call("session.sync", { ...read, present: ["catalog", "alpha", "beta"] });
  assert.deepEqual([complete.epoch, complete.injections], [1, []]);
});

test("sync: a compaction that it inferred can be undone like any other", async (t) => {
  const { call } = setUp(t);
  await call("skills.load", { name: "alpha" });
  await call("session.message");
  const read = { compaction_key: "c1", loaded: ["alpha"], present: [] };
  await call("session.sync", { ...read, deliver: false });
  await call("session.compaction_failed", { reason: "not made", compaction_key: "c1" });
  assert.equal((await call("session.history")).compactions[0].undone, true);
  assert.deepEqual((await call("session.message")).injections, []);
});

test("sync: a fork whose context is whole gets nothing", async (t) => {
  const { call } = setUp(t);
  const present = [{ kind: "catalog" }, { name: "alpha" }];
  assert.deepEqual((await call("session.sync", { loaded: ["alpha"], present })).injections, []);
  assert.deepEqual((await call("session.message")).injections, []);
  assert.deepEqual((await call("session.get")).loaded_skills, ["alpha"]);
});

test("sync: a revert begins a new epoch, and an unloaded skill stays unloaded", async (t) => {
  const { call } = setUp(t);
  for (const name of ["alpha", "beta"]) await call("skills.load", { name });
  for (const key of ["c1", "c2"]) await call("session.compacted", { key });
  await call("skills.unload", { name: "beta" });
  const replay = await call("session.sync", {
    compaction_key: "c1",
    loaded: ["alpha", "beta"],
    present: [],
  });
  assert.deepEqual([replay.epoch, labels(replay.injections)], [3, ["catalog", "skill:alpha"]]);
  assert.deepEqual(
    (await call("session.history")).compactions.map((it) => it.undone),
    [false, true],
  );
});

test("the list is latest first, in pages, with filters", async (t) => {
  const { box } = setUp(t);
  await box.session("a")("session.message");
  await box.session("b", { directory: join(box.project, "sub"), parent: "a" })("session.message");
  await box.session("a", { host: "other", directory: box.root })("session.message");
  await box.session("a")("session.message");
  const list = async (params) => {
    const page = await box.client.call("session.list", params);
    return [page.sessions.map(({ host, id }) => `${host}:${id}`).join(" "), page.next_cursor];
  };
  const [first, cursor] = await list({ limit: 2 });
  assert.equal(first, "test:a other:a");
  assert.deepEqual(await list({ limit: 1, cursor }), ["test:b", undefined]);
  assert.equal((await list({ directory: box.project }))[0], "test:a test:b");
  assert.equal((await list({ host: "test", children: false }))[0], "test:a");
});

test("a delete removes descendants and their bytes, and a late fact does not undo it", async (t) => {
  const { box, call } = setUp(t);
  const before = Date.now() - 1;
  await call("skills.load", { name: "alpha" });
  await box.session("child-one", { parent: "s1" })("skills.load", { name: "beta" });
  await box.session("grandchild", { parent: "child-one" })("session.message");
  const other = box.session("other");
  await other("skills.load", { name: "alpha" });

  assert.deepEqual(await call("session.delete"), { deleted: 3 });
  const stored = box.storedBytes();
  assert.ok(!stored.includes("End of beta") && !stored.includes("child-one"));
  assert.match((await other("session.compacted")).injections[1].text, /End of alpha/);

  await assert.rejects(call("session.message", { at: before }), { code: -32001 });
  await assert.rejects(call("session.delete"), { code: -32001 });
  assert.equal((await call("session.message")).injections.length, 1);
});
