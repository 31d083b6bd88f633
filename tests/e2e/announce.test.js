// The line that tells the user what came back.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Sandbox, textOf } from "../support/sandbox.js";

async function setUp(t, fields) {
  const box = new Sandbox(t);
  const call = box.session("s1", fields);
  for (const name of ["lint", "deploy"]) box.skill(name);
  box.skill("pdf", { size: 200_000 });
  for (const words of ["Fix it", "pin: Use tabs.", "Go on"])
    await call("session.message", { words });
  for (const name of ["lint", "deploy", "pdf"]) await call("skills.loaded", { name });
  return { box, call };
}

/** The lines that the twelve hooks of one compaction in Claude Code show. */
async function shownByHooks(box, env) {
  const event = { hook_event_name: "SessionStart", source: "compact" };
  const input = JSON.stringify({ session_id: "s1", cwd: box.project, ...event });
  const runs = Array.from({ length: 12 }, (_, at) =>
    box.run("reprise-hook", ["claude-code", "--part", `${at + 1}`], { input, env }),
  );
  const outputs = (await Promise.all(runs)).map(({ stdout }) => JSON.parse(stdout || "{}"));
  return outputs.flatMap(({ systemMessage }) => systemMessage ?? []);
}

test("one answer says what was restored and what was left out", async (t) => {
  const { call } = await setUp(t);
  const replay = await call("session.compacted", { key: "c1" });
  assert.match(
    replay.announcement,
    /^Reprise restored 2 skills, 1 pin and 2 messages of yours \(\d+ tokens\)\. Left out: pdf, over budget\.$/,
  );
  assert.doesNotMatch(textOf(replay), /Reprise restored/);
  for (const method of ["session.pending", "session.context", "session.message"])
    assert.equal((await call(method)).announcement, undefined);
});

test("files and the model's notes are counted apart, and messages that did not fit", async (t) => {
  const box = new Sandbox(t);
  const call = box.session("s1");
  const path = box.write("web/CLAUDE.md", "Use tabs.");
  await call("skills.observed", { given: [{ seen_as: "instructions", path, text: "Use tabs." }] });
  await call("pins.set", { text: "Half done.", author: "model" });
  const words = Array.from({ length: 200 }, (_, at) => `${at} ${"words ".repeat(100)}`);
  await call("session.activity", { words });
  assert.match(
    (await call("session.compacted")).announcement,
    /restored 1 file, 1 note and \d+ messages .* Left out: all or part of \d+ messages, over budget\.$/,
  );
});

test("the line waits for the answer that reaches the model", async (t) => {
  const { call } = await setUp(t);
  const held = await call("session.compacted", { key: "c1", deliver: false });
  assert.equal(held.announcement, undefined);
  assert.ok((await call("session.pending", { call: "lost" })).announcement);
  await call("session.pending", { call: "lost", deliver: false });
  assert.match((await call("session.pending")).announcement, /^Reprise restored 2 skills/);
});

test("a subagent's compaction is not announced, and an empty one is", async (t) => {
  const box = new Sandbox(t);
  const [parent, child] = [box.session("s1"), box.session("s1/a", { parent: "s1" })];
  assert.equal((await parent("session.compacted")).announcement, "Reprise had nothing to restore.");
  assert.equal((await child("session.compacted")).announcement, undefined);
});

test("work that is continued is announced", async (t) => {
  const { box } = await setUp(t, { host: "codex" });
  await box.reprise("continue");
  const { announcement } = await box.session("s2")("session.message");
  assert.match(announcement, /^Reprise continued the work from Codex, with 2 skills, /);
});

test("a replay that did not reach the model says so when it is sent again", async (t) => {
  const { call } = await setUp(t);
  await call("session.compacted", { key: "c1" });
  await call("session.confirm", { injected: [], present: [] });
  assert.match((await call("session.pending")).announcement, /did not reach the model \(.*lint/);
});

test("of twelve hooks one shows it, and none with replay.announce off", async (t) => {
  const { box, call } = await setUp(t, { host: "claude-code" });
  box.skill("long", { size: 60_000 });
  await call("skills.loaded", { name: "long" });
  assert.match(
    (await shownByHooks(box)).join("\n"),
    /^Reprise restored 1 skill.* Claude Code kept 2 skills[^\n]*$/,
  );
  await call("session.message");
  box.settings("[replay]\nannounce = false\n");
  assert.deepEqual(await shownByHooks(box), []);
  assert.equal((await call("session.get")).compactions, 2);
});

test("without a daemon, one hook says that nothing was restored", async (t) => {
  const { box, call } = await setUp(t, { host: "claude-code" });
  await box.reprise("stop");
  const env = { REPRISE_AUTOSTART: "0" };
  assert.match((await shownByHooks(box, env)).join("\n"), /^Reprise could not restore[^\n]*$/);
  box.settings("[replay]\nannounce = false\n");
  assert.deepEqual(await shownByHooks(box, env), []);
  box.settings("");
  assert.match((await call("session.pending")).announcement, /^Reprise restored /);
});
