// `reprise-hook claude-code`, in the cases that the real host cannot stage.
import assert from "node:assert/strict";
import { appendFileSync, closeSync, openSync, statSync, writeSync } from "node:fs";
import { test } from "node:test";
import { setUpHook as setUp, usageRow as row } from "../../support/hooks.js";
import { count } from "../../support/sandbox.js";

test("field report 16: rows of one message count once, and no row is read twice", async (t) => {
  const { hook, transcript, call } = await setUp(t, "claude-code");
  const total = async () => {
    await hook("UserPromptSubmit");
    return (await call("session.get")).usage.input_tokens;
  };
  appendFileSync(transcript, row("m1", 0) + row("m1", 40) + "not json\n");
  assert.equal(await total(), 40);
  appendFileSync(transcript, row("m1", 50) + row("m2", 7).slice(0, 30));
  assert.equal(await total(), 50);
  appendFileSync(transcript, row("m2", 7).slice(30));
  assert.equal(await total(), 57);

  const file = openSync(transcript, "r+");
  writeSync(file, row("m9", 9));
  closeSync(file);
  assert.equal(await total(), 57);
});

test("the bookmark follows each turn, whether or not it made a request", async (t) => {
  const { hook, transcript, call } = await setUp(t, "claude-code");
  await hook("UserPromptSubmit");
  for (const turn of [row("m1", 1), row("m2", 2) + row("m3", 4), '{"type": "user"}\n']) {
    appendFileSync(transcript, turn);
    await hook("Stop");
    assert.equal((await call("session.get")).bookmark.offset, statSync(transcript).size);
  }
  assert.equal((await call("session.get")).usage.input_tokens, 7);
});

test("a fork counts the requests from its first millisecond on, and no copied one", async (t) => {
  const { hook, transcript, call } = await setUp(t, "claude-code");
  await hook("SessionStart", { source: "fork" });
  const { forked_at } = (await call("session.get")).bookmark;
  const at = (time) => ({ timestamp: new Date(time).toISOString() });
  appendFileSync(transcript, row("m1", 1, at(forked_at - 1)) + row("m2", 2, at(forked_at)));
  await hook("Stop");
  assert.equal((await call("session.get")).usage.input_tokens, 2);
});

test("field report 10: each part is issued once, under the cap, in any order", async (t) => {
  const { box, hook, call } = await setUp(t, "claude-code");
  const body = box.skill("big", { size: 36_000 });
  await call("skills.load", { name: "big" });
  await hook("PreCompact");
  const parts = [12, 3, 1, 3, 2, 5, 4, 1].map((part) =>
    hook("SessionStart", { source: "compact" }, "--part", part),
  );
  const texts = (await Promise.all(parts)).filter(Boolean);
  assert.equal(texts.length, 4);
  assert.ok(texts.every((text) => text.length <= 10_000));
  for (const line of body.split("\n")) assert.equal(count(texts.join("\n"), `\n${line}\n`), 1);
});

test("a session keeps its directory when the model changes its own", async (t) => {
  const { box, hook, call } = await setUp(t, "claude-code");
  await hook("SessionStart");
  await hook("PostToolUse", { cwd: box.root, tool_name: "Bash", tool_input: { command: "make" } });
  assert.equal((await call("session.get")).directory, box.project);
  assert.match(JSON.stringify(await call("session.preview")), /- (\[ok\] )?make/);
});

test("a fork has its source's skills, though their rows are written late", async (t) => {
  const { box, hook, transcript, call } = await setUp(t, "claude-code");
  box.skill("alpha");
  await hook("SessionStart", { source: "fork" });
  appendFileSync(transcript, '{"type": "queue-operation"}\n');
  await hook("UserPromptSubmit");

  const text = `Base directory for this skill: ${box.project}/.agents/skills/alpha`;
  const load = { type: "user", isMeta: true, message: { content: [{ text }] } };
  appendFileSync(transcript, `${JSON.stringify(load)}\n${row("m1", 5)}`);
  await hook("PreCompact");
  assert.deepEqual((await call("session.get")).loaded_skills, ["alpha"]);
});
