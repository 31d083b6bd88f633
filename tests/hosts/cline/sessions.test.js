// What only Cline has: its hub, and its run of one prompt.
import assert from "node:assert/strict";
import { test } from "node:test";
import { count, eventually } from "../../support/sandbox.js";
import { wordsIn } from "../../support/words.js";
import { afterSummaries } from "../requests.js";
import { compacted } from "../thread.js";
import { Cline } from "./driver.js";

test("in the hub, a session has the ticket and the switch of its own terminal", async (t) => {
  const agent = await new Cline(t).configure();
  const { box } = agent;
  await agent.run("hub", "start");
  await agent.say([], { prompt: "Begin MARK_OPENING" });
  await agent.restart();

  const first = agent.sessionId;
  agent.forget();
  agent.launcher = ["reprise", "continue", first, "--"];
  const [opening, last] = await agent.say([agent.shell("echo parent $PPID.")]);
  assert.ok(last.text.includes(`parent ${agent.hubPid}.`));
  assert.match(opening.text, /<continued-work[^]*MARK_OPENING/);
  assert.equal(count((await compacted(agent)).text, "MARK_OPENING"), 1);
  await agent.restart();

  agent.forget();
  agent.launcher = ["REPRISE=off"];
  const [request] = await agent.say([], { prompt: "Work for Globex" });
  assert.doesNotMatch(JSON.stringify(request.tools), /reprise/);
  assert.doesNotMatch(box.storedBytes(), /Globex/);
});

test("a run of one prompt tells of its replay, whose words have no reminder of Cline's", async (t) => {
  const agent = new Cline(t);
  const { box, model } = agent;
  box.skill("lint", { root: agent.skillRoot });
  await agent.configure();
  const submit = { tool: "submit_and_exit", args: { summary: "It is all done.", verified: true } };
  model.script = [agent.loadSkill("lint"), { text: "Hm." }, agent.filler(), agent.full(), submit];
  const { code, stderr } = await box.run(agent.program, ["Mend the parser"]);
  assert.equal(code, 0, stderr);
  assert.match(model.requests[0].text, /\[SYSTEM\]/);
  assert.deepEqual(wordsIn(afterSummaries(model.requests)[0]), ["current: Mend the parser"]);
  assert.match(stderr, /Reprise restored 1 skill/);
});

test("an answer to a question comes back, and a frozen daemon holds nothing up", async (t) => {
  const agent = await new Cline(t).configure();
  const ask = {
    tool: "ask_question",
    args: { question: "Which way?", options: ["MARK_SHORT", "Long"] },
  };
  const turn = agent.say([ask], { prompt: "Plan it" });
  await eventually(async () => /MARK_SHORT/.test((await agent.process?.screen()) ?? ""));
  await agent.process.run("send-keys", "Enter");
  await turn;

  process.kill(agent.box.daemonPid, "SIGSTOP");
  assert.doesNotMatch((await compacted(agent)).text, /MARK_SHORT/);
  process.kill(agent.box.daemonPid, "SIGCONT");
  assert.match((await agent.say())[0].text, /Which way\?[^]*MARK_SHORT/);
});
