// What the user sees in Claude Code's own screen.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { ClaudeCodeTerminal } from "./terminal.js";

test("one line tells of a replay in several parts, and the status line counts", async (t) => {
  const agent = new ClaudeCodeTerminal(t);
  const { box } = agent;
  box.skill("long", { root: agent.skillRoot, size: 50_000 });
  await agent.configure();
  await box.reprise("connect", "claude-code", "--statusline");
  await box.reprise("pin", "Use tabs.");
  await agent.say([agent.loadSkill("long"), agent.filler()]);
  await agent.say([agent.filler(), agent.full()]);
  await agent.say();
  const screen = await agent.shows(/\d+% full, 1 compaction, 1 skill, 1 pin/);
  assert.match(screen, /Reprise restored 1 skill, 1 pin and 2 messages of yours .*k\s+tokens\)/);
  assert.equal(count(screen, "Reprise restored"), 1);
  for (const { text } of agent.model.requests) assert.doesNotMatch(text, /Reprise restored/);
});
