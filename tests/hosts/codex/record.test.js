// What Reprise takes from the real Codex's transcripts alone.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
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

test("what a slow script prints after a wait comes back, and so does its job", async (t) => {
  const agent = new Codex(t);
  const body = agent.box.skill("lint", { size: 25_000 });
  await agent.configure();
  const calls = [
    run("cat .agents/skills/lint/SKILL.md"),
    run(HELD),
    run("sleep 120", { yield_time_ms: 250 }),
  ];
  const requests = await agent.say([
    agent.script(`// @exec: {"yield_time_ms": 1}\ntext(await Promise.all([${calls}]));`),
    { tool: "wait", args: { cell_id: "1" }, before: () => release(agent) },
    agent.full(),
  ]);
  assert.match(requests[1].text, /Script running with cell ID 1/);
  const [request] = afterSummaries(requests);
  assertEveryLine(request, body);
  assert.match(request.text, /\[running, id \d+\] sleep 120/);
});

test("a built-in skill that the model reads comes back, and the history counts what it confirms", async (t) => {
  const agent = await new Codex(t).configure();
  const file = join(agent.configFolder, "skills/.system/skill-installer/SKILL.md");
  await agent.say([agent.shell(`cat ${file}`)]);
  const body = readFileSync(file, "utf8").split("\n---\n")[1].trim();
  assert.equal(count((await compacted(agent)).text, body), 1);
  const history = await agent.box.reprise("history");
  assert.match(history, /restored +skill-installer/);
  assert.match(history, RegExp(`confirmed +${history.match(/^ +restored /gm).length} items`));
});

test("a subagent runs again after a further task, and not after a plain message", async (t) => {
  const agent = await new Codex(t).configure();
  const telling = (tool) => ({
    namespace: "collaboration",
    tool,
    args: { target: "side_1", message: "And the lexer." },
  });
  await agent.say([agent.subagent([], undefined, "It is the parser."), telling("send_message")]);
  assert.match((await compacted(agent)).text, /\[finished, id \/root\/side_1\]/);
  agent.model.subagentScript = [{ before: () => new Promise(() => {}) }];
  await agent.say([telling("followup_task")]);
  assert.match((await compacted(agent)).text, /\[running, id \/root\/side_1\]/);
});

test("a reply to a question that the model asked while it worked is an answer", async (t) => {
  const agent = await new Codex(t).configure();
  const question = "Which store?";
  const args = { questions: [{ title: question }] };
  await agent.say([{ tool: "request_user_input_async", args }], { prompt: "Build" });
  // As the terminal sends it.
  const tag = "send_user_message_question_reply";
  const replies = JSON.stringify([{ answer: "MARK_ANSWER", question, questionItemId: "0" }]);
  await agent.say([], { prompt: `<${tag}>\n${replies}\n</${tag}>` });
  assert.equal(count((await compacted(agent)).text, "MARK_ANSWER"), 1, "Codex keeps it");
  const text = await agent.box.reprise("continue", "--print");
  assert.match(text, /Which store\?[^]*MARK_ANSWER/);
  assert.doesNotMatch(text, /question_reply/);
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
