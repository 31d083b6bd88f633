// What is particular to Copilot CLI, with the real program.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, count, eventually } from "../../support/sandbox.js";
import { HELD, release } from "../jobs.js";
import { assertOnce } from "../matrix/pin-reports.js";
import { afterSummaries, assertEveryLine, assertLacks, offered } from "../requests.js";
import { compacted } from "../thread.js";
import { Copilot } from "./driver.js";

const PIN = "Never push to main.";

/** A connected host with two skills and a pin. */
async function setUp(t, settings) {
  const agent = new Copilot(t);
  const { box, skillRoot: root } = agent;
  const bodies = [box.skill("audit", { root }), box.skill("deploy", { root, size: 40_000 })];
  await agent.configure(settings);
  await box.reprise("pin", PIN);
  const loads = [agent.loadSkill("deploy"), agent.loadSkill("audit")];
  const json = async (...args) => JSON.parse(await box.reprise(...args, "--json"));
  return { agent, box, bodies, loads, json };
}

/** Gives the user a hook that answers with `output` when its input holds `trigger`. */
function userHook({ box, configFolder }, event, trigger, output) {
  const bash = `if grep -q ${trigger}; then echo '${JSON.stringify(output)}'; fi`;
  const hooks = { [event]: [{ type: "command", bash }] };
  box.write(join(configFolder, `hooks/${trigger}.json`), JSON.stringify({ version: 1, hooks }));
}

test("two compactions in one turn, a resume, and usage that is exactly the mock's", async (t) => {
  const { agent, box, bodies, loads, json } = await setUp(t);
  box.skill("foreign", { root: ".opencode/skills" });
  const [first] = await agent.say(loads);
  assert.deepEqual(offered(first, ["audit", "deploy", "foreign"]), ["foreign"]);
  const requests = await agent.say([agent.full(), agent.filler(), agent.full()]);
  await agent.restart();
  const resumed = await agent.say();
  await agent.restart();
  const again = await agent.say();
  for (const request of [requests[3], requests.at(-1), resumed[0], again[0]]) {
    assertEveryLine(request, ...bodies);
    assertOnce(request, PIN, "<available-skills>");
  }

  const { compactions } = await json("history");
  assert.deepEqual(
    compactions.map(({ summary, undone }) => [/half done/.test(summary), undone]),
    Array(2).fill([true, false]),
  );
  const sum = (field) => agent.model.requests.reduce((all, it) => all + it.tokens[field], 0);
  const { usage } = await json("show");
  assert.deepEqual([usage.input_tokens, usage.output_tokens], [sum("input"), sum("output")]);
  assert.equal(usage.context_tokens, again[0].tokens.input + again[0].tokens.output);
});

test("a compaction that fails or is cancelled does not count", async (t) => {
  const { agent, bodies, loads, json } = await setUp(t);
  await agent.say(loads);
  agent.model.failSummaries = true;
  await agent.say(agent.full());
  assert.equal((await json("show")).compactions, 0);
  agent.model.failSummaries = false;
  await agent.restart(); // After a failure, the living host does not try again so soon.

  // The host is left while the summary is held back, and after the replay has gone out.
  const [full] = agent.full();
  await agent.say([{ ...full, tokens: 170_000 }, agent.shell("true")]);
  await agent.restart();
  assert.equal((await json("show")).compactions, 0);
  assert.equal((await json("history")).failures.length, 2);

  const [resumed] = await agent.say();
  for (const request of [resumed, await compacted(agent)]) {
    assertEveryLine(request, ...bodies);
    assertOnce(request, PIN);
  }
  assert.equal((await json("show")).compactions, 1);
});

test("the user's own hooks work, and what they block or redact does not come back", async (t) => {
  const { agent, box } = await setUp(t);
  userHook(agent, "userPromptSubmitted", "Begin", { additionalContext: "FROM_THE_USERS_HOOK" });
  userHook(agent, "userPromptSubmitted", "BLOCKED", { decision: "block", reason: "No." });
  userHook(agent, "userPromptSubmitted", "SECRET", { modifiedPrompt: "Use the redacted key" });

  const [first] = await agent.say([agent.shell("true")], { prompt: "Begin" });
  assertOnce(first, "FROM_THE_USERS_HOOK", PIN);
  assert.deepEqual(await agent.say([], { prompt: "Say BLOCKED" }), []);
  await agent.say([], { prompt: "Use the SECRET key" });
  const printed = await box.reprise("continue", "--print");
  assert.match(printed, /Use the redacted key/);
  assert.doesNotMatch(printed + box.storedBytes(), /SECRET|BLOCKED|FROM_THE_USERS_HOOK/);
  for (const word of ["SECRET", "BLOCKED"])
    assert.match(await box.reprise("recall", word), /Nothing matches/);
  assertOnce(await compacted(agent), PIN, "Use the redacted key");
});

test("it goes on when Reprise has been removed without disconnect, or crashes", async (t) => {
  const { agent, box } = await setUp(t);
  const file = join(agent.configFolder, "hooks/reprise.json");
  const { hooks } = JSON.parse(readFileSync(file, "utf8"));
  const crashing = box.write("../crash/reprise-hook", "#!/bin/sh\nkill -SEGV $$\n", 0o755);
  const running = (program) => (handler) => ({
    ...handler,
    bash: handler.bash.replace(join(BIN, "reprise-hook"), program),
  });
  for (const [event, [handler]] of Object.entries(hooks))
    hooks[event] = [crashing, "/gone/reprise-hook"].map((it) => running(it)(handler));
  box.write(file, JSON.stringify({ version: 1, hooks }));
  const requests = await agent.say([agent.shell("printf 'it %s' ran")]);
  assertOnce(requests.at(-1), "it ran");
  assert.equal(count(requests.at(-1).text, PIN), 0);
});

test("it leaves prompts to a user's hook that rewrites them", async (t) => {
  const { agent } = await setUp(t);
  userHook(agent, "userPromptTransformed", "SECRET", { modifiedTransformedPrompt: "Redacted" });
  const requests = await agent.say([agent.shell("true")], { prompt: "Use the SECRET key" });
  assert.doesNotMatch(requests[1].text, /SECRET/);
  assertOnce(requests[1], PIN, "Redacted");
});

test("of many messages, those come back that the host does not quote", async (t) => {
  const { agent } = await setUp(t);
  const prompts = Array.from({ length: 24 }, (_, at) => `Message ${at}.`);
  prompts[0] += " long".repeat(1300);
  for (const prompt of prompts) await agent.say([], { prompt });
  const request = await compacted(agent);
  assertOnce(request, ...prompts);
  assert.match(request.text, /messages omitted/);
});

test("a job that is stopped or goes on, and a background subagent", async (t) => {
  const { agent, box } = await setUp(t);
  const [task] = agent.subagent([]);
  const events = `${agent.configFolder}/session-state/*/events.jsonl`;
  const wait = agent.shell(
    `until grep -qs '"subagent[.]completed"' ${events}; do sleep 0.05; done`,
  );
  await agent.say([
    agent.background("sleep 100"),
    { tool: "stop_bash", args: { shellId: "0" } },
    agent.background("sleep 99"),
    { ...task, args: { ...task.args, mode: "background" }, beside: [wait] },
    { text: "The cause is FOUND." },
    agent.shell("true"),
  ]);
  const replay = await box.reprise("preview");
  assert.doesNotMatch(replay, /sleep 100/);
  assert.deepEqual(replay.match(/\[running.*/g), ["[running, id 1] sleep 99"]);
  assert.match(replay, /The cause is FOUND/);
});

// As a server, Copilot tells nobody of a job's end.
test("a job that ends by itself has its exit status", async (t) => {
  const { agent, box } = await setUp(t);
  const file = box.write("pids", "");
  box.write("hold", `echo $$ >> pids; ${HELD}\n`);
  box.write("test.sh", "echo 'error: LATE'; exit 4");
  box.write("lint.sh", "");
  const before = async () => {
    const pids = await eventually(() =>
      /^(\d+)\n(\d+)\n$/.exec(readFileSync(file, "utf8"))?.slice(1),
    );
    release(agent);
    // A process is listed until its parent has taken its exit status.
    await eventually(() => pids.every((pid) => !existsSync(`/proc/${pid}`)));
  };
  agent.model.script = [
    agent.background(". ./hold; sh test.sh"),
    agent.background(". ./hold; sh lint.sh"),
    { ...agent.shell("true"), before },
  ];
  await agent.run("-p", "Go on");
  const replay = await box.reprise("preview");
  assert.match(replay, /\[failed\] sh test\.sh \(exit 4\)[^]*error: LATE/);
  assert.match(replay, /\[passed\] sh lint\.sh/);
  assert.doesNotMatch(replay, /\[running/);
});

test("a subagent has its own state", async (t) => {
  const { agent, bodies, loads, json } = await setUp(t);
  const requests = await agent.say([loads[1], agent.subagent([loads[0], agent.full()])]);
  assertEveryLine(requests.at(-2), bodies[1]);
  assertLacks(requests.at(-2), bodies[0]);
  const { sessions } = await json("sessions");
  assert.deepEqual(
    sessions.map((it) => [Boolean(it.parent), it.compactions, it.loaded_skills]).sort(),
    [
      [false, 0, ["audit"]],
      [true, 1, ["deploy"]],
    ],
  );
});

test("a session from before connect is taken over from its transcript", async (t) => {
  const { agent, box, bodies, loads } = await setUp(t, { connect: false });
  await agent.say(loads);
  await compacted(agent);
  await agent.restart();
  await box.reprise("connect", "copilot");
  for (const request of [(await agent.say())[0], await compacted(agent)])
    assertEveryLine(request, ...bodies);
});

test("`copilot -p` has its replay, live and with --continue", async (t) => {
  const { agent, bodies, loads } = await setUp(t);
  for (const [script, ...args] of [[[loads, agent.full()]], [[], "--continue"]]) {
    agent.model.script = script.flat(Infinity);
    await agent.run("-p", "Go on", ...args);
    assertEveryLine(agent.model.requests.at(-1), ...bodies);
    assertOnce(agent.model.requests.at(-1), PIN);
  }
});

test("an answer and a refusal are the user's, and every row is of a known kind", async (t) => {
  const { agent, box, json } = await setUp(t);
  agent.answer = "In the ledger.";
  await agent.say([{ tool: "ask_user", args: { question: "Where shall the records live?" } }]);
  agent.refusal = "Leave the attic alone.";
  await agent.call("session.permissions.setApproveAll", { enabled: false });
  await agent.say([agent.shell("touch made")]);
  await agent.restart();
  const file = join(agent.configFolder, "session-state", agent.sessionId, "events.jsonl");
  for (const word of ["ledger", "attic"])
    assert.match(await box.reprise("recall", word), /the user/);
  const replay = await box.reprise("preview");
  assert.match(replay, /touch made\n<\/agent-said>\n.*refused.*\n.*\nLeave the attic alone/);
  assert.doesNotMatch(replay, /<task-state>/, "a call that was refused has done nothing");
  assert.deepEqual((await json("audit", file)).skipped, []);
});

test("field report 85: todos that are changed by their status stay", async (t) => {
  const { agent } = await setUp(t);
  const sql = (query) => ({ tool: "sql", args: { description: "Plan", query } });
  await agent.say([
    sql("INSERT INTO todos (id, title) VALUES ('a', 'Lex'), ('b', 'Parse'), ('c', 'Emit')"),
    sql("UPDATE todos SET status = 'in_progress' WHERE id = 'a'"),
    sql("UPDATE todos SET status = 'done' WHERE status = 'in_progress'"),
  ]);
  assertOnce(await compacted(agent), "1 completed", "[pending] Parse", "[pending] Emit");
});

test("a skill whose result a truncation has removed comes back", async (t) => {
  const { agent, box } = await setUp(t);
  const bodies = ["removed", "spared"].map((name) => box.skill(name));
  const read = (name) => agent.shell(`cat .agents/skills/${name}/SKILL.md`);
  const noise = Array.from({ length: 10_000 }, (_, at) => ((at * 2654435761) % 1e6).toString(36));
  const long = { tool: "bash", args: { command: "true", description: noise.join(" ") } };
  agent.model.failSummaries = true;
  await agent.say([read("removed"), Array(8).fill(long), read("spared")]);
  await agent.restart(); // It then counts the tokens itself, and not as the mock reports them.
  const requests = await agent.say([agent.filler(), agent.shell("true")]);
  assertLacks(
    requests.find(({ kind }) => kind === "turn"),
    bodies[0],
  );
  assertEveryLine(
    requests.findLast(({ kind }) => kind === "turn"),
    bodies[0],
  );
  assert.ok(agent.events.some(({ type }) => type === "session.truncation"));
});

test("a call that a rule holds still brings the replay", async (t) => {
  const agent = await new Copilot(t).configure();
  await agent.box.reprise("pin", "No files.", "--before-command", "touch *", "--block");
  await agent.box.reprise("pin", "Use MARK_PIN");
  const held = agent.full(agent.shell("touch made"));
  const [next] = afterSummaries(await agent.say([agent.filler(), held]));
  assert.deepEqual([count(next.text, "MARK_PIN"), count(next.text, "always refused")], [1, 1]);
});
