// What Reprise takes from the real Codex's transcripts alone.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { hasRecorded, HELD, release } from "../jobs.js";
import { afterSummaries, assertEveryLine } from "../requests.js";
import { compacted } from "../thread.js";
import { CODE_MODE, Codex } from "./driver.js";

const run = (cmd, more) => `tools.exec_command(${JSON.stringify({ cmd, ...more })})`;

test("a script's reads, commands, patch and job come back, and so does a subagent's conclusion", async (t) => {
  const agent = new Codex(t);
  const body = agent.box.skill("lint");
  agent.box.write("check.sh", "echo broken; exit 3");
  agent.box.write("test.sh", `${HELD}; exit 4`);
  await agent.configure(CODE_MODE);
  const calls = [
    run("cat .agents/skills/lint/SKILL.md"),
    run("sh check.sh"),
    run("sh test.sh", { yield_time_ms: 250 }),
    `tools.apply_patch("*** Begin Patch\\n*** Add File: parser.c\\n+x\\n*** End Patch")`,
  ];
  const namespace = "collaboration";
  const task = { task_name: "side", message: "Look around.", fork_turns: "none" };
  await agent.say([
    agent.script(`text(await Promise.allSettled([${calls}]));`),
    { namespace, tool: "spawn_agent", args: task },
    { namespace, tool: "wait_agent", args: { timeout_ms: 120_000 } },
  ]);
  const first = await compacted(agent);
  assertEveryLine(first, body);
  assert.equal(count(first.text, "sh check.sh"), 1);
  assert.match(first.text, /\[failed\] sh check\.sh \(exit 3\).*\n {2}\| broken/);
  assert.match(first.text, /\n- parser\.c\n/);
  assert.match(first.text, /\[finished, id \/root\/side\] side\n {2}\| Done\./);
  assert.match(first.text, /\[running, id \d+\] sh test\.sh/);

  release(agent);
  await hasRecorded(agent, '"exit_code":4');
  const [second] = afterSummaries(await agent.say(agent.full()));
  assert.equal(count(second.text, "sh test.sh"), 1);
  assert.ok(second.text.includes("[failed] sh test.sh (exit 4)"));
});

test("a fork that was rewound before Reprise was connected has its history, also when archived", async (t) => {
  const agent = new Codex(t);
  const { box } = agent;
  const body = box.skill("kept");
  box.skill("undone");
  await agent.configure({ connect: false });
  await agent.say([agent.loadSkill("kept")], { prompt: "In the source" });
  await agent.fork();
  await agent.say([], { prompt: "In the fork" });
  await agent.say([agent.loadSkill("undone")], { prompt: "Taken back" });
  await agent.rewind();
  await box.reprise("connect", "codex");
  await agent.trustHooks();

  const request = await compacted(agent);
  assertEveryLine(request, body);
  assert.doesNotMatch(request.text, /End of undone/);
  await agent.call("thread/archive", { threadId: agent.sessionId });
  assert.deepEqual(wordsIn({ text: await box.reprise("continue", "--print") }), [
    "answered: In the source",
    "answered: In the fork",
    "answered: Go on",
  ]);
  assert.match(await box.reprise("recall", "End of kept"), /turn 1, .*a tool's result/);
  assert.match(await box.reprise("recall", "undone"), /Nothing matches/);
});
