// What the user sees in Kilo's own screen and files.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { Tmux } from "../../support/tmux.js";
import { compacted } from "../thread.js";
import { Kilo } from "./driver.js";

test("a toast tells of the replay, and audit finds that replay in Kilo's database", async (t) => {
  const agent = new Kilo(t, { TERM: "xterm-256color", LANG: "C.UTF-8" });
  const { box } = agent;
  box.skill("lint", { root: agent.skillRoot });
  await agent.configure();
  await agent.say([agent.loadSkill("lint"), agent.filler()], { prompt: "Begin the work" });
  const tmux = new Tmux(box);
  box.atClose(() => tmux.stop());
  await tmux.start([agent.variant.program, "attach", agent.url, "-s", agent.sessionId], 120, 40);
  await tmux.shows(/filler filler/);
  await compacted(agent);
  await tmux.shows(/Reprise restored 1 skill/);

  const audit = await box.reprise("audit", join(box.home, ".local/share/kilo/kilo.db"));
  assert.match(audit, /Kilo[^]*lint/);
});
