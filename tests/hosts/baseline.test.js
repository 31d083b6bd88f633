// What each host keeps by itself. Reprise's host profiles rest on these results.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ClaudeCode } from "./claude-code/driver.js";
import { Codex } from "./codex/driver.js";
import { GeminiCli } from "./gemini-cli/driver.js";

/** How much of `body` is in the request: all, none, its start, or its two ends. */
function share(request, body) {
  const held = body.split("\n").map((line) => request.text.includes(line));
  if (!held.includes(false)) return "all";
  if (!held.includes(true)) return "none";
  return held.at(-1) ? "ends" : "start";
}

// Each pair is the short skill and the long one.
const EXPECTED = [
  [ClaudeCode, { loaded: ["all", "all"], compacted: ["all", "start"], resumed: ["none", "none"] }],
  [Codex, { loaded: ["all", "ends"], compacted: ["none", "none"], resumed: ["none", "none"] }],
  [GeminiCli, { loaded: ["all", "all"], compacted: ["none", "none"], resumed: ["none", "none"] }],
];

for (const [Host, expected] of EXPECTED) {
  describe(`${Host.name} without Reprise`, () => {
    for (const resume of [false, true]) {
      test(`the first request after ${resume ? "a resume and " : ""}a compaction`, async (t) => {
        const agent = new Host(t);
        const root = agent.skillRoot;
        const bodies = [
          agent.box.skill("audit", { root, size: 2000 }),
          agent.box.skill("deploy", { root, size: 40_000 }),
        ];
        const shares = (request) => bodies.map((body) => share(request, body));
        await agent.configure({ connect: false });

        const load = (name) =>
          Host === Codex ? agent.shell(`cat ${root}/${name}/SKILL.md`) : agent.loadSkill(name);
        const loads = await agent.say(["audit", "deploy"].map(load));
        assert.deepEqual(shares(loads.at(-1)), expected.loaded);
        if (resume) await agent.restart();
        const requests = await agent.say([agent.filler(), agent.full()]);
        assert.deepEqual(shares(requests[0]), expected.loaded);
        assert.equal(requests.at(-2).kind, "summary");
        assert.deepEqual(shares(requests.at(-1)), resume ? expected.resumed : expected.compacted);
      });
    }
  });
}
