// What Reprise takes from the real Codex's transcripts alone.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { hasRecorded, HELD, release } from "../jobs.js";
import { afterSummaries, assertEveryLine } from "../requests.js";
import { compacted } from "../thread.js";
import { failingCheck } from "../work.js";
import { callOf, Codex, DirectCodex } from "./driver.js";

const run = (cmd, more) => callOf("exec_command", { cmd, ...more });

test("field report 79: a script's reads, commands, patch and job come back, and so does a subagent's conclusion", async (t) => {
  const agent = new Codex(t);
  const body = agent.box.skill("lint");
  agent.box.write("check.sh", "echo broken; exit 3");
  agent.box.write("test.sh", `${HELD}; exit 4`);
  await agent.configure();
  const calls = [
    run("cat .agents/skills/lint/SKILL.md"),
    run("sh check.sh"),
    run("sh test.sh", { yield_time_ms: 250 }),
    `tools.apply_patch("*** Begin Patch\\n*** Add File: parser.c\\n+x\\n*** End Patch")`,
  ];
  await agent.say([
    agent.script(`text(await Promise.allSettled([${calls}]));`),
    agent.subagent([], undefined, "The cause is MARK_CONCLUSION."),
  ]);
  const first = await compacted(agent);
  assertEveryLine(first, body);
  assert.equal(count(first.text, "sh check.sh"), 1);
  assert.match(first.text, /\[failed\] sh check\.sh \(exit 3\).*\n {2}\| broken/);
  assert.match(first.text, /\n- parser\.c\n/);
  assert.match(first.text, /\[finished, id \/root\/side_1\] side_1\n {2}\| The cause/);
  assert.match(await agent.box.reprise("recall", "MARK_CONCLUSION"), /The cause is/);
  assert.match(first.text, /\[running, id \d+\] sh test\.sh/);

  release(agent);
  await hasRecorded(agent, '"exit_code":4');
  const [second] = afterSummaries(await agent.say(agent.full()));
  assert.equal(count(second.text, "sh test.sh"), 1);
  assert.ok(second.text.includes("[failed] sh test.sh (exit 4)"));
});

for (const Host of [Codex, DirectCodex]) {
  test(`field report 82: ${Host.name}: a resumed legacy thread has its failures and its jobs' ends`, async (t) => {
    const agent = Object.assign(new Host(t), { historyMode: "legacy" });
    const { box } = agent;
    const body = box.skill("lint");
    await agent.configure();
    await agent.say([agent.loadSkill("lint")]);
    await agent.restart();
    box.write("serve.sh", `${HELD}; touch ended`);
    const requests = await agent.say([
      failingCheck(agent),
      agent.background("sh serve.sh"),
      agent.background("sleep 120"),
      agent.shell("touch released; until [ -e ended ]; do sleep 0.05; done"),
      agent.filler(),
      agent.full(),
    ]);
    const [request] = afterSummaries(requests);
    assertEveryLine(request, body);
    assert.match(request.text, /\[failed\] sh check\.sh \(exit 3\).*\n {2}\| error: MARK_FAILURE/);
    assert.equal(count(request.text, "sh check.sh"), 1);
    assert.deepEqual(request.text.match(/(?<=\[running, id \d+\] ).*/g), ["sleep 120"]);
  });
}

test("field report 82: a pin counts after an editor's context, which is not the user's", async (t) => {
  const agent = await new Codex(t).configure();
  const context = "# Context from my IDE setup:\n\n## Open tabs:\n- lexer.c: lib/lexer.c\n";
  await agent.say([], { prompt: `${context}\n## My request for Codex:\npin: Use tabs\n` });
  assert.match((await compacted(agent)).text, /The user pinned this.*\n\nUse tabs\n/);
  assert.doesNotMatch(await agent.box.reprise("continue", "--print"), /lexer/);
});

test("a skill comes back when the model starts a new context without a summary", async (t) => {
  const agent = new Codex(t);
  const body = agent.box.skill("lint");
  await agent.configure({ "features.token_budget": true });
  await agent.say([agent.loadSkill("lint")], { prompt: "Build MARK_OPENING" });
  const request = (await agent.say([{ tool: "new_context", args: {} }])).at(-1);
  assert.ok(request.messages.every(({ type }) => type !== "custom_tool_call_output"));
  assertEveryLine(request, body);
  assert.equal(count(request.text, "MARK_OPENING"), 1);
});

test("in the sandbox, a replay names only tools that work there", async (t) => {
  const agent = new Codex(t);
  const { box } = agent;
  for (let n = 0; n < 40; n++) box.skill(`foreign-${n}`, { root: ".claude/skills" });
  box.settings("replay.budget_tokens = 2000");
  await agent.configure({ sandbox_mode: "workspace-write" });
  await agent.say([], { prompt: "Build MARK_OPENING" });
  const { text } = await compacted(agent);
  assert.doesNotMatch(text, /`reprise /);
  const [, search] = /did not fit in this list\. Reprise's MCP tool (\w+) finds them/.exec(text);
  const [, recall] = /The tool (\w+) searches all/.exec(text);
  const answers = await agent.say([
    agent.use(`mcp__reprise__${search}`, { query: "foreign-39" }),
    agent.use(recall, { query: "MARK_OPENING" }),
  ]);
  assert.match(answers.at(-1).text, /- foreign-39 \(claude-project\)[^]*turn 1, .*the user/);
});

test("field report 82: a fork that was rewound before Reprise was connected has its history, also when archived", async (t) => {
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
