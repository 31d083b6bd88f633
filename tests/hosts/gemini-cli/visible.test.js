import assert from "node:assert/strict";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";

import { compacted } from "../thread.js";
import { testVisible } from "../visible.js";
import { GeminiCli } from "./driver.js";

testVisible("gemini-cli", async (agent) => {
  // The model's requests, input, cache reads and output.
  const row = /gemini-[\w.-]*pro[\w-]* +\d+ +([\d,]+) +([\d,]+) +([\d,]+) +│/;
  await agent.command("/stats", row);
  const [, ...figures] = row.exec(stripVTControlCharacters(agent.process.output));
  return figures.map((figure) => Number(figure.replaceAll(",", "")));
});

test("its screen tells of the replay, and the model is not told", async (t) => {
  const agent = new GeminiCli(t);
  agent.box.skill("lint", { root: agent.skillRoot });
  await agent.configure();
  await agent.say([agent.loadSkill("lint"), agent.filler()]);
  await compacted(agent);
  await agent.say();
  assert.match(stripVTControlCharacters(agent.process.output), /Reprise restored 1 skill/);
  for (const { text } of agent.model.requests) assert.doesNotMatch(text, /Reprise restored/);
});
