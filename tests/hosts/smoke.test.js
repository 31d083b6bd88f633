// The short run of each real host, which ./dev test has. The other files are left to test-all.
import assert from "node:assert/strict";
import { test } from "node:test";
import { count } from "../support/sandbox.js";
import { HOSTS } from "./all.js";
import { assertEveryLine } from "./requests.js";
import { compacted } from "./thread.js";
import { failingCheck, timesListed, TODOS } from "./work.js";

const PIN = "Never push to main.";

for (const { title, make, settings, work, lacksTodos, startsSlowly } of HOSTS) {
  const skip = startsSlowly && !process.env.REPRISE_WIDE && "it starts slowly; set REPRISE_WIDE=1";
  test(
    `${title}: the work outlasts a compaction, and another after a resume`,
    { skip },
    async (t) => {
      const agent = make(t);
      const { box, skillRoot: root } = agent;
      const bodies = [
        box.skill("audit", { root, size: 2000 }),
        box.skill("deploy", { root, size: 25_000 }),
      ];
      await agent.configure(settings);
      await box.reprise("pin", PIN);
      const [first] = await agent.say(
        [agent.loadSkill("audit"), agent.loadSkill("deploy"), work(agent)],
        { prompt: "Build the parser for MARK_OPENING" },
      );
      assert.equal(count(first.text, PIN), 1);
      await agent.say([failingCheck(agent)]);

      const assertRestored = (request) => {
        assertEveryLine(request, ...bodies);
        for (const once of [PIN, "MARK_OPENING", "MARK_FAILURE"])
          assert.equal(count(request.text, once), 1, once);
        assert.equal(count(request.text, TODOS[1][0]), lacksTodos ? 0 : 1);
        assert.equal(timesListed(request), 1);
      };
      assertRestored(await compacted(agent));
      await agent.restart();
      assertRestored(await compacted(agent));
      assert.equal(JSON.parse(await box.reprise("history", "--json")).compactions.length, 2);
    },
  );
}
