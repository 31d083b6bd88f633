// What the user sees in OpenCode's own screen.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Tmux } from "../../support/tmux.js";
import { OPENCODE } from "./driver.js";
import { OpenCodeSession } from "./session.js";

test("a toast tells of the replay", async (t) => {
  const agent = new OpenCodeSession(t, { TERM: "xterm-256color", LANG: "C.UTF-8" });
  agent.box.skill("lint", { root: agent.skillRoot });
  await agent.configure();
  await agent.say([agent.loadSkill("lint"), agent.filler()], { prompt: "Begin the work" });
  const tmux = new Tmux(agent.box);
  agent.box.atClose(() => tmux.stop());
  await tmux.start([OPENCODE, "attach", agent.url, "--session", agent.sessionId], 120, 40);
  await tmux.shows(/filler filler/);
  await agent.say([agent.filler(), agent.full()]);
  await tmux.shows(/Reprise restored 1 skill/);
  for (const { text } of agent.model.requests) assert.doesNotMatch(text, /Reprise restored/);
});
