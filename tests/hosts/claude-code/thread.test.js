import assert from "node:assert/strict";
import { test } from "node:test";

import { wordsIn } from "../../support/words.js";
import { hasRecorded } from "../jobs.js";
import { compacted, testThread } from "../thread.js";
import { writeBlockingHooks } from "../user-hooks.js";
import { ClaudeCode } from "./driver.js";

testThread("claude-code");

for (const flags of [[], ["--no-session-persistence"]]) {
  test(`only what the model got from the user comes back ${flags}`, async (t) => {
    const agent = Object.assign(new ClaudeCode(t), { flags });
    agent.box.skill("release", { root: agent.skillRoot });
    await agent.configure({ hooks: writeBlockingHooks(agent.box, "UserPromptSubmit", "Stop") });
    await agent.say([], { prompt: "BLOCKED at first" });
    await agent.invoke("release", "v2");
    await agent.say([], { prompt: "BLOCKED later" });
    const request = await compacted(agent);
    assert.deepEqual(wordsIn(request), ["answered: /release v2", "current: Go on"]);
    assert.match(
      agent.model.requests.findLast(({ kind }) => kind === "summary").text,
      /Reprise will restore/,
    );
    assert.match(await agent.box.reprise("recall", "BLOCKED"), /Nothing matches/);
    assert.doesNotMatch(agent.box.storedBytes(), /BLOCKED/);
  });
}

test("a job ends when the host says so, and a message sent into a turn is part of it", async (t) => {
  const agent = await new ClaudeCode(t).configure();
  agent.box.write("check.sh", "exit 4");
  const message = { type: "user", message: { role: "user", content: "And the docs" } };
  const before = async () => {
    agent.process.stdin.write(`${JSON.stringify(message)}\n`);
    await hasRecorded(agent, "And the docs");
    await hasRecorded(agent, "<status>failed</status>");
  };
  const stop = {
    tool: "TaskStop",
    args: ({ text }) => ({ task_id: [...text.matchAll(/with ID: (\w+)/g)][1][1] }),
  };
  const { text } = (
    await agent.say(
      [
        ["sh check.sh", "sleep 61", "sleep 62"].map((it) => agent.background(it)),
        { ...agent.shell("true"), before },
        stop,
        agent.filler(),
        agent.full(),
      ],
      { prompt: "Build" },
    )
  ).at(-1);
  assert.deepEqual(wordsIn({ text }), ["current: Build", "current: And the docs"]);
  for (const line of [/\[failed\] sh check\.sh \(exit 4\)/, /\[running, id \w+\] sleep 62/])
    assert.match(text, line);
  assert.doesNotMatch(text, /\] sleep 61/);
});

test("without the MCP server, nothing speaks of its tool", async (t) => {
  const agent = await new ClaudeCode(t).configure({ connect: false });
  await agent.box.reprise("connect", "claude-code", "--no-mcp");
  assert.doesNotMatch((await compacted(agent)).text, /__recall|tool `?recall/);
});
