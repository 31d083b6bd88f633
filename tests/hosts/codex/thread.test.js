import assert from "node:assert/strict";
import { test } from "node:test";

import { wordsIn } from "../../support/words.js";
import { MARKERS, timesHeld, workingDay } from "../day.js";
import { hasRecorded, HELD, release } from "../jobs.js";
import { compacted, testThread } from "../thread.js";
import { writeBlockingHooks } from "../user-hooks.js";
import { Codex, DirectCodex } from "./driver.js";
import host from "./host.js";

testThread("codex");

test("a working day holds with direct calls, the older subagents and Codex's own summary", async (t) => {
  const older = { ...host, make: () => new DirectCodex(t) };
  const { agent, requests, unstaged } = await workingDay(older, true, t);
  const lost = Object.keys(MARKERS).filter((it) => timesHeld(requests, it) !== 3);
  assert.deepEqual(lost, unstaged);
  assert.match(await agent.box.reprise("history", "--summary"), /half done/);
});

test("only what the user typed is kept, and what Codex keeps is not replayed", async (t) => {
  const agent = new Codex(t);
  const hooks = writeBlockingHooks(agent.box, "UserPromptSubmit", "Stop");
  agent.box.write("../.codex/hooks.json", JSON.stringify({ hooks }));
  agent.box.write("test.sh", `${HELD}; exit 4`);
  await agent.configure();
  await agent.say([], { prompt: "BLOCKED at first" });
  const before = () => {
    release(agent);
    return hasRecorded(agent, '"exit_code":4');
  };
  await agent.say([agent.background("sh test.sh"), { ...agent.shell("true"), before }], {
    prompt: "Build",
  });
  const request = await compacted(agent);
  assert.deepEqual(wordsIn(request), []);
  assert.match(request.text, /the latest is current\. The rest are answered\./);
  assert.ok(request.text.includes("[failed] sh test.sh (exit 4)"));
  const text = await agent.box.reprise("continue", "--print");
  assert.deepEqual(wordsIn({ text }), ["answered: Build", "answered: Go on"]);
  assert.doesNotMatch(agent.box.storedBytes(), /BLOCKED/);

  await agent.fork();
  await agent.say();
  assert.match(await agent.box.reprise("recall", "Build"), /turn 1, .*the user/);
});
