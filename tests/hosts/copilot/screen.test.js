// What the user sees in Copilot's own screen.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { Tmux } from "../../support/tmux.js";
import { assertEveryLine } from "../requests.js";
import { Copilot } from "./driver.js";

test("one line tells of the replay, and the model is not told", async (t) => {
  const agent = new Copilot(t, { TERM: "xterm-256color", LANG: "C.UTF-8" });
  const { box, model } = agent;
  const body = box.skill("lint", { root: agent.skillRoot });
  await agent.configure();
  await box.reprise("pin", "Use tabs.");
  const steps = [agent.loadSkill("lint"), agent.full(), agent.filler(), { text: "All is done." }];
  model.script = steps.flat();
  const tmux = new Tmux(box);
  box.atClose(() => tmux.stop());
  await tmux.start([agent.program, "--no-auto-login", "--allow-all", "--interactive", "Go on"]);
  await tmux.shows(/All is done\./);
  // It waits for Copilot's record of the compaction's success, at most until the turn's last hook.
  const screen = await tmux.shows(/Reprise restored 1 skill and 1 pin/);
  assert.equal(count(screen, "Reprise restored"), 1);
  assertEveryLine(
    model.requests.findLast(({ kind }) => kind === "turn"),
    body,
  );
  for (const { text } of model.requests) assert.doesNotMatch(text, /Reprise restored/);
});
