// Goals, the shared server and conversations on the side.
import assert from "node:assert/strict";
import { test } from "node:test";

import { onDisk } from "../../support/past.js";
import { Codex } from "./driver.js";
import { CodexInTerminals } from "./terminal.js";

test("a goal goes on, unless it has been cleared", async (t) => {
  const agent = await new Codex(t).configure();
  await agent.say([], { prompt: "Begin" });
  const threadId = agent.sessionId;
  await agent.call("thread/goal/set", { threadId, objective: "Reach MARK_GOAL", status: "paused" });
  assert.match(await agent.box.reprise("continue", "--print"), /reached:\nReach MARK_GOAL\n/);
  await agent.call("thread/goal/clear", { threadId });
  assert.doesNotMatch(await agent.box.reprise("continue", "--print"), /MARK_GOAL/);
});

test("with the shared server running, only the terminal that continue has started gets the work", async (t) => {
  const agent = await new CodexInTerminals(t).configure();
  onDisk(agent.box, "earlier").say("Mend MARK_WORK").answer();
  const hasWork = async (terminal) => (await terminal.say())[0].text.includes("MARK_WORK");
  const command = ["reprise", "continue", "earlier", "--"];
  // Through `nice`, it does not know that the command is Codex, which then uses the shared server.
  const first = await agent.open([...command, "nice"]);
  assert.equal(await hasWork(first), true);
  const other = await agent.open();
  const meant = await agent.open(command);
  await agent.open([...command, "nice"]);
  assert.deepEqual([await hasWork(other), await hasWork(meant)], [false, true]);
});

test("a conversation on the side neither takes the work nor is taken for it", async (t) => {
  const agent = await new CodexInTerminals(t).configure();
  const terminal = await agent.open();
  await terminal.say([agent.shell("true")], { prompt: "Mend MARK_WORK" });
  await agent.box.reprise("continue");
  await terminal.say([agent.shell("true")], { prompt: "/side What is a cent?" });
  assert.match(await agent.box.reprise("status"), /Waiting/);
  assert.match(await agent.box.reprise("continue"), /session "Mend MARK_WORK"/);
});
