import assert from "node:assert/strict";
import { test } from "node:test";

import { compacted } from "../thread.js";
import { printedBy, testVisible } from "../visible.js";
import { Codex } from "./driver.js";

testVisible("codex", (agent) => {
  const update = printedBy(agent).findLast(({ method }) => method === "thread/tokenUsage/updated");
  const { inputTokens, cachedInputTokens, outputTokens } = update.params.tokenUsage.total;
  return [inputTokens, cachedInputTokens, outputTokens];
});

test("its screen is told of the replay once, and the model is not", async (t) => {
  const agent = new Codex(t);
  agent.box.skill("lint");
  await agent.configure();
  await agent.say([agent.loadSkill("lint")]);
  assert.doesNotMatch((await compacted(agent)).text, /Reprise restored/);
  await agent.say();
  const lines = printedBy(agent)
    .filter(({ method }) => method === "hook/completed")
    .flatMap(({ params }) => params.run.entries.filter(({ kind }) => kind === "warning"));
  assert.match(lines.map(({ text }) => text).join("\n"), /^Reprise restored 1 skill[^\n]*$/);
});
