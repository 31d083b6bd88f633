import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Sandbox, SOURCE } from "../support/sandbox.js";

const REQUEST = "Draft the release notes and the changelog from the commits since the last tag";

function setUp(t) {
  const box = new Sandbox(t);
  box.skill("release-notes", {
    description: "Draft release notes and a changelog from the commits since the last tag.",
  });
  box.skill("a-tagger", { description: "Put a tag on photos." });
  box.skill("pdf-forms", { description: "Fill in and merge PDF forms." });
  return box;
}

test("a later message gets a suggestion, once in an epoch and not for a loaded skill", async (t) => {
  const box = setUp(t);
  const call = box.session("s1", { host: "opencode" });
  const suggested = async (text, session = call) =>
    (await session("session.message", { text })).injections.find(
      ({ kind }) => kind === "suggestion",
    )?.text;
  assert.equal(await suggested(REQUEST), undefined, "the first message has the catalog");
  assert.equal(await suggested("What is the weather like?"), undefined);
  assert.match(await suggested(REQUEST), /\n- release-notes: [^\n]*\n<\/suggested-skills>/);
  assert.equal(await suggested(REQUEST), undefined);
  await call("session.compacted", { key: "c1" });
  assert.ok(await suggested(REQUEST));
  await call("skills.load", { name: "release-notes" });
  await call("session.compacted", { key: "c2" });
  assert.equal(await suggested(REQUEST), undefined);

  const other = box.session("s2");
  await other("session.message");
  assert.equal(await suggested(REQUEST, other), undefined, "it is off for other hosts");
});

test("a query is ranked, or else is a pattern or a part of a word", async (t) => {
  const box = setUp(t);
  const found = async (query) => (await box.listSkills({ query })).skills.map(({ name }) => name);
  assert.deepEqual(await found("tagging a release"), ["release-notes", "a-tagger"]);
  assert.deepEqual(await found("pdf*s"), ["pdf-forms"]);
  assert.deepEqual(await found("phot"), ["a-tagger"]);
  assert.deepEqual(await found('c++ "( OR'), []);
});

const skip = !existsSync(join(SOURCE, "../shared/skills")) && "../shared/skills is not here";

test(
  "on public requests, recall is 78% and at most 2% of the unrelated get a suggestion",
  { skip },
  async () => {
    const { measure } = await import("../bench/matching.js");
    for (const { skills, recall, unrelated } of (await measure()).filter(
      (row) => row.skills <= 68,
    )) {
      assert.ok(recall >= 0.78 && unrelated <= 0.02, `${skills} skills: ${recall}, ${unrelated}`);
    }
  },
);
