import assert from "node:assert/strict";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";

import { compacted } from "../thread.js";
import { testVisible } from "../visible.js";
import { GeminiCli } from "./driver.js";

testVisible("gemini-cli", async (agent) => {
  await agent.command("/stats model", /Output +[\d,]+/);
  const screen = stripVTControlCharacters(agent.process.output);
  const figure = (label) => {
    const found = [...screen.matchAll(new RegExp(`${label} +([\\d,]+)`, "g"))].at(-1);
    return Number(found?.[1].replaceAll(",", "") ?? 0);
  };
  return [figure("Input") + figure("Cache Reads"), figure("Cache Reads"), figure("Output")];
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
