// What is planned for a host with a cap fits that cap.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Random } from "../support/random.js";
import { bodyOf, Sandbox, textOf } from "../support/sandbox.js";

/** Loads the skills in Claude Code, resumes and compacts, and checks each part of the replay. */
async function replayOf(box, id, skills) {
  const call = box.session(id, { host: "claude-code" });
  for (const [index, { name, text }] of skills.entries())
    await call("skills.loaded", { name, path: `/gone/${index}`, text });
  await call("session.resumed");
  const replay = await call("session.compacted");
  const parts = [];
  for (const { part, text } of replay.injections) (parts[part - 1] ??= []).push(text);
  assert.ok(parts.length <= 12, `${parts.length} parts`);
  for (const texts of parts) assert.ok((texts ?? []).join("\n\n").length <= 10_000);
  return replay;
}

const skillsOf = (sizes) =>
  sizes.map((size, at) => ({ name: `s${at}`, text: bodyOf(`s${at}`, size) }));

test("field report 43: each of 56 skills is in the twelve parts, or is named in them", async (t) => {
  const skills = skillsOf(Array(56).fill(1900));
  const replay = await replayOf(new Sandbox(t), "s1", skills);
  const named = /did not fit here: (.*)/.exec(textOf(replay))[1];
  const restored = skills.filter(({ text }) => textOf(replay).includes(text));
  assert.ok(restored.length >= 40);
  for (const skill of skills)
    assert.equal(named.includes(`${skill.name} (file`), !restored.includes(skill), skill.name);
});

test("skills of any sizes fit, beside pins and a catalog", async (t) => {
  const box = new Sandbox(t);
  for (let i = 0; i < 150; i++) box.skill(`listed-${i}`, { description: "Long. ".repeat(60) });
  for (let i = 0; i < 12; i++) await box.reprise("pin", bodyOf(`pin${i}`, 2300));
  for (let seed = 0; seed < 6; seed++) {
    const random = new Random(seed);
    const sizes = Array.from({ length: 40 }, () => random.below([500, 2500, 30_000][seed % 3]));
    await replayOf(box, `s${seed}`, skillsOf(sizes));
  }
});

test("field report 44: no name and no text keeps the packing from ending", async (t) => {
  const names = ['"'.repeat(2000), "<".repeat(4000), "😀".repeat(1000)];
  const texts = ["x".repeat(12_000), "<".repeat(12_000), "😀".repeat(3000)];
  const box = new Sandbox(t);
  for (const [at, name] of names.entries()) {
    const replay = await replayOf(box, `s${at}`, [{ name, text: texts[at] }]);
    assert.ok(textOf(replay).includes(texts[at].slice(0, 1000)));
  }
  await replayOf(
    box,
    "many",
    Array.from({ length: 60 }, (_, at) => ({ name: at + names[0], text: texts[0] + at })),
  );
});
