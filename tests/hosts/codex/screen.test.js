// Codex in a terminal, with the server that its terminals share.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { afterSummaries, assertEveryLine } from "../requests.js";
import { CodexTerminal } from "./terminal.js";

test("field report 81: REPRISE=off holds for a run without the shared server, and for no other", async (t) => {
  const agent = new CodexTerminal(t);
  const { box } = agent;
  const body = box.skill("lint");
  await agent.configure();
  await box.reprise("pin", "Use tabs.");

  // This run starts the server, which keeps its variables.
  agent.variables = ["REPRISE=off"];
  await agent.say();
  await agent.shows(/Reprise is on: [^]*--no-daemon/);
  await agent.leave();

  agent.args = ["--no-daemon"];
  const [unseen] = await agent.say([], { prompt: "Keep MARK_PRIVATE out" });
  assert.equal(count(unseen.text, "Use tabs."), 0);
  await agent.leave();

  Object.assign(agent, { variables: [], args: [] });
  const requests = await agent.say([
    agent.loadSkill("lint"),
    agent.full(),
    agent.use("mcp__reprise__list_pins", {}),
  ]);
  const [request] = afterSummaries(requests);
  assertEveryLine(request, body);
  assert.equal(count(request.text, "Use tabs."), 1);
  assert.equal(count(requests.at(-1).text, "Use tabs."), 2, "the answer of the MCP server");
  await agent.shows(/Reprise restored 1 skill/);
  assert.doesNotMatch(box.storedBytes(), /MARK_PRIVATE/);
});
