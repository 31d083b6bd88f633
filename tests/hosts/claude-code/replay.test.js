// What is particular to the real Claude Code: its own restoring, its caps and its late transcript.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bodyOf } from "../../support/sandbox.js";
import { afterSummaries, assertEveryLine, linesHeld } from "../requests.js";
import { ClaudeCode } from "./driver.js";

test("Claude Code: of eight skills of 19,000 characters, each is there", async (t) => {
  const agent = new ClaudeCode(t);
  const names = [..."abcdefgh"].map((letter) => `skill-${letter}`);
  const bodies = names.map((name) =>
    agent.box.skill(name, { root: agent.skillRoot, size: 19_000 }),
  );
  await agent.configure();
  await agent.say(names.map((name) => agent.loadSkill(name)));
  const compact = async () => (await agent.say([agent.filler(), agent.full()])).at(-1);
  assertEveryLine(await compact(), ...bodies);

  // With no help from the host they pass the cap, and the rest are named.
  await agent.clear();
  await agent.say(names.map((name) => agent.loadSkill(name)));
  await agent.restart();
  const request = await compact();
  assertEveryLine(request, ...bodies.slice(3));
  assert.match(
    request.text,
    /did not fit here: skill-c \(file: .*skill-b \(file: .*skill-a \(file: /,
  );
});

test("Claude Code: the parts of a long skill arrive in their order", async (t) => {
  const agent = new ClaudeCode(t);
  const body = agent.box.skill("deploy", { root: agent.skillRoot, size: 80_000 });
  await agent.configure();
  await agent.say([agent.loadSkill("deploy")]);
  await agent.restart();
  const { text } = (await agent.say([agent.filler(), agent.full()])).at(-1);
  const linesIn = (it) => it.match(/Rule \d+ of deploy/g);
  assert.deepEqual(linesIn(text), linesIn(body));
});

test("Claude Code: a part that never arrives is noticed, and comes with the next hook", async (t) => {
  const agent = new ClaudeCode(t);
  const body = agent.box.skill("deploy", { root: agent.skillRoot, size: 40_000 });
  await agent.configure();
  const file = join(agent.configFolder, "settings.json");
  agent.box.write(file, readFileSync(file, "utf8").replace("--part 2 ", "--part 2 >/dev/null "));
  const steps = [agent.loadSkill("deploy"), agent.filler(), agent.full()];
  // The transcript lags, so the last step waits until it shows the first request after.
  const answered = `until grep -qs msg_call_6 ${agent.configFolder}/projects/*/*.jsonl; do sleep 0.1; done`;
  const requests = await agent.say([
    steps,
    agent.shell(`sh ${agent.box.write("wait.sh", answered)}`),
  ]);
  assert.throws(() => assertEveryLine(afterSummaries(requests)[0], body));
  assertEveryLine(requests.at(-1), body);
  assert.match(
    await agent.box.reprise("history"),
    / 390,050 -> 1,056 tokens[^]*missing +deploy +not in the host's transcript/,
  );
});

test("Claude Code: a skill that grows as it is loaded is still made whole", async (t) => {
  const agent = new ClaudeCode(t);
  const lines = bodyOf("deploy", 30_000);
  const filled = bodyOf("paths", 30_000);
  const root = agent.skillRoot;
  agent.box.skill("deploy", { root, body: `For $ARGUMENTS\n${lines}` });
  agent.box.skill("paths", { root, body: "See ${CLAUDE_SKILL_DIR}/a.\n".repeat(40) + filled });
  await agent.configure();
  await agent.invoke("deploy", "long ".repeat(600));
  const requests = await agent.say([agent.loadSkill("paths"), agent.filler(), agent.full()]);
  assert.equal(linesHeld(requests.at(-1), filled).held, 1);
  // No one can foresee arguments that long. The transcript shows what they displaced.
  await agent.say();
  assert.equal(linesHeld((await agent.say())[0], lines).held, 1);
});

test("Claude Code: after a frozen daemon, each part comes late, and once", async (t) => {
  const agent = new ClaudeCode(t);
  const body = agent.box.skill("deploy", { root: agent.skillRoot, size: 40_000 });
  await agent.configure();
  await agent.say([agent.loadSkill("deploy")]);
  const signal = (name) => () => process.kill(agent.box.daemonPid, name);
  const steps = [
    { ...agent.full()[0], before: signal("SIGSTOP") },
    { ...agent.shell("true"), before: signal("SIGCONT") },
  ];
  await agent.say([agent.filler(), steps, agent.filler()]);
  assertEveryLine((await agent.say(agent.filler())).at(-1), body);
});
