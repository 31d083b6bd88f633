// `reprise-hook claude-code`, in the cases that the real host cannot stage.
import assert from "node:assert/strict";
import { appendFileSync, closeSync, openSync, statSync, writeSync } from "node:fs";
import { test } from "node:test";
import { setUpHook as setUp, usageRow as row } from "../../support/hooks.js";
import { bodyOf, count, eventually } from "../../support/sandbox.js";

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
  const { forked_at } = (await call("session.get")).bookmark.reader;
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
  await hook("PostToolUse", {
    cwd: box.root,
    tool_name: "Bash",
    tool_input: { command: "make" },
    tool_response: { stdout: "Built." },
  });
  assert.equal((await call("session.get")).directory, box.project);
  assert.match(JSON.stringify(await call("session.preview")), /- \[passed\] make \(in /);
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

/** A hook that runs out of time reads on in the background. */
const readToTheEnd = (call, transcript) =>
  eventually(async () => (await call("session.get")).bookmark.offset === statSync(transcript).size);

const line = (value) => `${JSON.stringify(value)}\n`;
const textOfSkill = (name) =>
  `Base directory for this skill: /skills/${name}\n\n${bodyOf(name, 1000)}`;

test("field report 45: 40,000 requests are all counted, and a load before them is restored", async (t) => {
  const { hook, transcript, call } = await setUp(t, "claude-code");
  const load = {
    type: "user",
    isMeta: true,
    message: { content: [{ text: textOfSkill("early") }] },
  };
  const padding = "x".repeat(200);
  const rows = Array.from({ length: 40_000 }, (_, i) =>
    row(`m${i}`, i < 39_999 ? 1 : 5, { padding }),
  );
  appendFileSync(
    transcript,
    line({ ...load, timestamp: "2026-01-01T00:00:00.000Z" }) + rows.join(""),
  );
  await hook("SessionStart", { source: "resume" });
  await hook("UserPromptSubmit");
  await readToTheEnd(call, transcript);
  const { usage } = await call("session.get");
  assert.deepEqual([usage.input_tokens, usage.context_tokens], [40_004, 5]);
  await hook("PreCompact");
  assert.equal(count(await hook("SessionStart", { source: "compact" }), "End of early."), 1);
});

test("field report 45: of 500 compactions of 20 skills, the skills are adopted", async (t) => {
  const { hook, transcript, call } = await setUp(t, "claude-code");
  const names = Array.from({ length: 20 }, (_, i) => `skill-${i}`);
  const skills = names.map((name) => ({ name, content: textOfSkill(name) }));
  for (let i = 0; i < 500; i++) {
    const boundary = { type: "system", subtype: "compact_boundary", uuid: `b${i}` };
    const restored = { type: "attachment", attachment: { type: "invoked_skills", skills } };
    appendFileSync(transcript, line(boundary) + line(restored) + row(`m${i}`, 1));
  }
  await hook("UserPromptSubmit");
  await readToTheEnd(call, transcript);
  const { loaded_skills, usage, compaction_key } = await call("session.get");
  assert.deepEqual([loaded_skills, usage.input_tokens, compaction_key], [names, 500, "b499"]);
});

const CLEARINGS = {
  microcompact_boundary: {
    type: "system",
    subtype: "microcompact_boundary",
    microcompactMetadata: { compactedToolIds: ["gone"] },
  },
  "content-replacement": { type: "content-replacement", replacements: [{ toolUseId: "gone" }] },
  tool_results_cut: {
    type: "attachment",
    attachment: { type: "tool_results_cut", callIds: ["gone"] },
  },
  assistant: {
    type: "assistant",
    message: { context_management: { applied_edits: [{ cleared_tool_uses: 1 }] } },
  },
};

for (const [kind, clearing] of Object.entries(CLEARINGS)) {
  test(`a skill whose result a row of kind ${kind} has cleared comes back`, async (t) => {
    const { box, hook, transcript } = await setUp(t, "claude-code");
    const add = (fields) => appendFileSync(transcript, `${JSON.stringify(fields)}\n`);
    const bodies = ["gone", "left"].map((name) => box.skill(name));
    await hook("UserPromptSubmit");
    for (const [index, id] of ["gone", "left"].entries()) {
      const input = { file_path: `${box.project}/.agents/skills/${id}/SKILL.md` };
      add({
        type: "assistant",
        message: { content: [{ type: "tool_use", id, name: "Read", input }] },
      });
      const result = { type: "tool_result", tool_use_id: id, content: bodies[index] };
      add({ type: "user", message: { content: [result] } });
    }
    assert.equal(await hook("PostToolBatch"), "");
    add(clearing);
    const replay = await hook("PostToolBatch");
    assert.deepEqual(
      bodies.map((body) => count(replay, body)),
      [1, 0],
    );
    add(clearing);
    assert.equal(await hook("PostToolBatch"), "");
  });
}
