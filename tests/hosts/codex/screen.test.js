// Codex in terminals, with the server that they share.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { afterSummaries, assertEveryLine } from "../requests.js";
import { CodexInTerminals } from "./terminal.js";

const OFF = ["REPRISE=off"];
const PIN = "Use tabs.";

async function assertOff(terminal) {
  const [request] = await terminal.say([], { prompt: "Keep MARK_PRIVATE out" });
  assert.equal(count(request.text, PIN), 0);
}

test("field report 81: REPRISE=off holds for its own terminal, and for no other", async (t) => {
  const agent = new CodexInTerminals(t);
  const { box } = agent;
  const body = box.skill("lint");
  await agent.configure();
  await box.reprise("pin", PIN);

  // This run starts the server, which keeps its variables.
  const first = await agent.open(OFF);
  await assertOff(first);
  const plain = await agent.open();
  await plain.say([agent.loadSkill("lint")]);
  await plain.shows(/Reprise is on in this session[^]*--no-daemon/);
  await assertOff(first);
  await first.stop();

  await assertOff(await agent.open(OFF, ["--no-daemon"]));
  const requests = await plain.say([agent.full(), agent.use("mcp__reprise__list_pins", {})]);
  const [request] = afterSummaries(requests);
  assertEveryLine(request, body);
  assert.equal(count(request.text, PIN), 1);
  assert.equal(count(requests.at(-1).text, PIN), 2, "the answer of the MCP server");
  await plain.shows(/Reprise restored 1 skill/);
  assert.doesNotMatch(box.storedBytes(), /MARK_PRIVATE/);
});

test("field report 81: REPRISE=off holds while the shared server runs without it", async (t) => {
  const agent = await new CodexInTerminals(t).configure();
  await agent.box.reprise("pin", PIN);
  const plain = await agent.open();
  await plain.say();
  await assertOff(await agent.open(OFF));
  const [request] = afterSummaries(await plain.say(agent.full(), { prompt: "Build MARK_KEPT" }));
  assert.equal(count(request.text, PIN), 1);
  assert.doesNotMatch(await plain.screen(), /Reprise is on/);
  assert.match(agent.box.storedBytes(), /MARK_KEPT/);
  assert.doesNotMatch(agent.box.storedBytes(), /MARK_PRIVATE/);
});
