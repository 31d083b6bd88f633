// What is peculiar to pi: its compactions, its tree, its other extensions, and a daemon that fails.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { count, eventually } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { afterSummaries, assertHolds, assertLacks, offered } from "../requests.js";
import { compacted } from "../thread.js";
import { Pi } from "./driver.js";
import { rewriting } from "./ways.js";

const ask = async ({ box }, ...args) => JSON.parse(await box.reprise(...args, "--json"));

/** A pi with these skills of its own, and one of another host's for the catalog. */
function withSkills(t, sizes) {
  const agent = new Pi(t);
  agent.box.skill("foreign", { root: ".claude/skills" });
  const write = ([name, size]) => agent.box.skill(name, { root: agent.skillRoot, size });
  return [agent, ...Object.entries(sizes).map(write)];
}

test("each kind of compaction is followed by the replay, and a failed one is none", async (t) => {
  const [agent, short, long, late] = withSkills(t, { short: 2000, long: 40_000, late: 300 });
  await agent.configure();
  const [first] = await agent.say([agent.loadSkill("short"), agent.loadSkill("long")]);
  assert.deepEqual(offered(first, ["foreign", "short"]), ["foreign"]);

  agent.model.failSummaries = true;
  assertHolds((await agent.say([agent.filler(), agent.full()])).at(-1), short, long);
  agent.model.failSummaries = false;
  const failed = await ask(agent, "show");
  assert.deepEqual([failed.compactions, failed.compacting], [0, false]);
  assert.match(failed.failure.reason, /the mock refuses/);

  // At the threshold, with one skill in the kept tail.
  const requests = await agent.say([
    agent.filler(),
    agent.loadSkill("late"),
    agent.full(),
    agent.shell("true"),
  ]);
  const [after, next] = requests.slice(-2);
  assert.deepEqual(afterSummaries(requests), [after]);
  assertHolds(after, short, long, late);
  assert.match(agent.notices().join("\n"), /^Reprise restored 2 skills.*$/);
  assert.doesNotMatch(next.text, /Reprise restored/);
  assert.deepEqual(
    next.messages.slice(0, after.messages.length),
    after.messages,
    "the cached prefix",
  );

  const overflow = { status: 400, error: { message: "This exceeds the context window" } };
  assertHolds(afterSummaries(await agent.say([agent.filler(), overflow]))[0], short, long, late);

  await agent.say([agent.filler()]);
  await agent.compact();
  assert.equal((await ask(agent, "show")).compactions, 3);
  await agent.restart();
  assertHolds((await agent.say())[0], short, long, late);

  const { compactions } = await ask(agent, "history");
  assert.deepEqual(
    compactions.map(({ inferred, summary }) => [inferred, /half done/.test(summary)]),
    Array(3).fill([false, true]),
  );
  const { input, cacheRead, cacheWrite, output } = (await agent.command("get_session_stats"))
    .tokens;
  await agent.restart();
  const { usage, context_window } = await ask(agent, "show");
  assert.deepEqual(
    [usage.input_tokens, usage.cached_tokens, usage.output_tokens, context_window],
    [input + cacheRead + cacheWrite, cacheRead, output, 200_000],
  );
});

test("the user's words are what they typed, as other extensions let the model have it", async (t) => {
  const [agent] = withSkills(t, { review: 300 });
  agent.box.write(".pi/prompts/mend.md", "Mend issue $1.");
  agent.extension("scrub", rewriting(`(text) => text.replaceAll("Ada Lovelace", "someone")`));
  agent.extension(
    "screen",
    `pi.on("input", ({ text }) => (text.includes("BLOCKED") ? { action: "handled" } : undefined));
    pi.on("input", ({ text }) => ({ action: "transform", text: text.replace("4711", "0000") }));
    pi.on("context", ({ messages }) => ({ messages: messages.filter((it) => !JSON.stringify(it).includes("DROPPED")) }));
    pi.on("tool_call", ({ input }) => {
      if (input.command === "echo nudge") pi.sendUserMessage("SYNTHETIC", { deliverAs: "steer" });
    });
    pi.registerTool({ name: "recall", label: "Recall", description: "Another.", parameters: { type: "object" } });`,
  );
  await agent.configure();
  copyFileSync(
    ...["reprise.js", "twin.js"].map((it) => join(agent.configFolder, "extensions", it)),
  );
  for (const prompt of [
    "Write to Ada Lovelace",
    "BLOCKED",
    "DROPPED",
    "/mend 4711",
    "/skill:review it",
  ])
    await agent.say([], { prompt });
  await agent.say([agent.shell("echo nudge")], { prompt: "Nudge" });

  const steer = () => agent.command("steer", { message: "Not that file" });
  const script = [{ ...agent.shell("true"), before: steer }, agent.filler(), agent.full()];
  const [after] = afterSummaries(await agent.say(script, { prompt: "Tidy up" }));
  assert.deepEqual(wordsIn(after), [
    "answered: Write to someone",
    "answered: /mend 0000",
    "answered: /skill:review it",
    "answered: Nudge",
    "current: Tidy up",
    "current: Not that file",
  ]);
  assert.equal(count(after.text, "Mend issue 0000."), 1);
  for (const secret of ["Lovelace", "BLOCKED", "DROPPED", "4711"]) {
    assert.equal(count(after.text, secret), 0, secret);
    assert.doesNotMatch(await agent.box.reprise("recall", secret), /turn \d/, secret);
  }
  assert.equal((await ask(agent, "recall", "SYNTHETIC")).excerpts[0].speaker, "tool_result");
});

test("a move in the tree undoes a compaction, and a move back brings its work again", async (t) => {
  const [agent, early, later] = withSkills(t, { early: 300, later: 300 });
  await agent.configure();
  await agent.say([agent.loadSkill("early")], { prompt: "Begin" });
  const fork = await agent.leaf();
  await agent.say([agent.loadSkill("later")], { prompt: "Try FIRST_WAY" });
  await compacted(agent);
  const first = await agent.leaf();

  await agent.goTo(fork);
  const [back] = await agent.say([], { prompt: "Try SECOND_WAY" });
  assertHolds(back, early);
  assertLacks(back, later);
  assert.equal((await ask(agent, "history")).compactions[0].undone, true);

  await agent.goTo(first);
  const [again] = await agent.say();
  assertHolds(again, early, later);
  assert.deepEqual([count(again.text, "FIRST_WAY"), count(again.text, "SECOND_WAY")], [1, 0]);
  assert.equal((await ask(agent, "recall", "FIRST_WAY")).excerpts.length, 1);
  assert.deepEqual((await ask(agent, "recall", "SECOND_WAY")).excerpts, []);

  // A fork from before the second prompt has only what came before that.
  await agent.fork((await agent.command("get_fork_messages")).messages[1].entryId);
  const forked = await compacted(agent);
  assertHolds(forked, early);
  assertLacks(forked, later);
  assert.deepEqual(wordsIn(forked), ["answered: Begin", "current: Go on"]);
});

test("a frozen or killed daemon holds no request for long, and misses nothing", async (t) => {
  const [agent, frozen, killed] = withSkills(t, { frozen: 300, killed: 300 });
  await agent.configure();
  await agent.say([], { prompt: "Begin" });
  const pid = agent.box.daemonPid;
  process.kill(pid, "SIGSTOP");
  const start = Date.now();
  const [unanswered] = await agent.say([agent.loadSkill("frozen")], { prompt: "Mind the frost" });
  assert.ok(Date.now() - start < 15_000);
  assertHolds(unanswered);
  await compacted(agent);
  assert.match(agent.notices().join("\n"), /^Reprise could not restore anything yet.*$/);
  await agent.box.killDaemon();

  assertHolds((await agent.say([agent.loadSkill("killed")]))[0], frozen);
  const after = await compacted(agent);
  assertHolds(after, frozen, killed);
  assert.equal(count(after.text, "Mind the frost"), 1);
});

test("a session that is older than Reprise has its skills read from its record", async (t) => {
  const [agent, body] = withSkills(t, { audit: 2000 });
  await agent.configure({ connect: false });
  await agent.say([agent.loadSkill("audit")]);
  assertLacks(await compacted(agent), body);
  await agent.restart();
  await agent.box.reprise("connect", "pi");
  assertHolds((await agent.say())[0], body);
});

test("a subagent is its parent's child, and an untrusted project offers nothing", async (t) => {
  const [agent] = withSkills(t, { own: 300 });
  agent.box.skill("users", { root: join(agent.box.home, ".claude/skills") });
  await agent.configure({ defaultProjectTrust: "never", examples: ["subagent"] });
  const [first] = await agent.say([agent.subagent([])]);
  assert.deepEqual(offered(first, ["foreign", "own", "users"]), ["users"]);
  const { sessions } = await agent.box.client.call("session.list", { children: true });
  assert.deepEqual(
    new Set(sessions.map(({ parent }) => parent)),
    new Set([undefined, agent.sessionId]),
  );
});

test("`pi -p` with a file, and then with `--fork`", async (t) => {
  const [agent, body] = withSkills(t, { audit: 300 });
  await agent.configure();
  const print = (...args) => agent.run(agent.cli, "-p", ...args);
  await print("@.pi/skills/audit/SKILL.md", "Follow it");
  const { id, bookmark } = await ask(agent, "show");
  await agent.box.reprise("pin", "--session", id, "Use tabs.");
  agent.model.script = [agent.filler(), agent.full()].flat();
  await print("--fork", bookmark.transcript, "Go on");
  const [after] = afterSummaries(agent.model.requests);
  assertHolds(after, body);
  assert.equal(count(after.text, "Use tabs."), 1);
  assert.match(wordsIn(after)[0], /^answered: @\/.*SKILL.md Follow it$/);
  await eventually(async () => (await ask(agent, "show")).id !== id);
});

test("REPRISE=off and a folder that the settings name leave pi as it is", async (t) => {
  const [agent] = withSkills(t, {});
  await agent.configure();
  const assertUntouched = async () => {
    const [{ text, tools }] = await agent.say();
    assert.doesNotMatch(text + JSON.stringify(tools), /available-skills|reprise_/);
    await agent.restart();
    assert.deepEqual((await agent.box.client.call("session.list")).sessions, []);
  };
  agent.box.env.REPRISE = "off";
  await assertUntouched();
  delete agent.box.env.REPRISE;
  agent.box.settings(`off.folders = [${JSON.stringify(agent.box.project)}]`);
  await assertUntouched();
});
