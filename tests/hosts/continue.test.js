// `reprise continue` from each real host into the next. The work passes in the same form
// whatever its host, so a ring has each host give it and take it.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count, Sandbox } from "../support/sandbox.js";
import { HOSTS } from "./all.js";
import { SUMMARY } from "./mock-model.js";
import { assertEveryLine } from "./requests.js";
import { compacted } from "./thread.js";
import { failingCheck } from "./work.js";

/** A driver of `host` whose home and project are those of `first`. */
const beside = (first, host) => Sandbox.within(first.box, () => host.make());

for (const [index, from] of HOSTS.entries()) {
  const to = HOSTS[(index + 1) % HOSTS.length];
  test(`the work of ${from.title} goes on in ${to.title}`, async (t) => {
    const first = from.make(t);
    const body = first.box.skill("audit", { root: first.skillRoot, size: 25_000 });
    await first.configure(from.settings);
    await first.say([first.loadSkill("audit"), from.work(first)], { prompt: "Begin MARK_OPENING" });
    await first.say([failingCheck(first)], {
      prompt: "pin: Use tabs.",
    });
    await compacted(first, "Then do MARK_LATEST");
    const { id } = JSON.parse(await first.box.reprise("show", "--json"));

    const second = beside(first, to);
    try {
      await second.configure(to.settings);
      // This driver runs its host as a script would.
      if (second.wrapper) second.wrapper = ["reprise", "continue", id, "--"];
      else assert.match(await first.box.reprise("continue", id), /session "Begin MARK_OPENING"/);
      const [opening] = await second.say([], { prompt: "Where were we" });
      assert.match(opening.text, /<continued-work/);
      for (const request of [opening, await compacted(second)]) {
        assertEveryLine(request, body);
        for (const once of [
          "MARK_OPENING",
          "MARK_LATEST",
          "MARK_FAILURE",
          "Use tabs.",
          ...(from.lacksTodos ? [] : ["Test the parser"]),
        ])
          assert.equal(count(request.text, once), 1, `${once} in ${to.title}`);
        const [work] = /<continued-work[^]*<\/continued-work>/.exec(request.text) ?? [""];
        assert.equal(work.includes(SUMMARY), !from.encryptsSummary);
      }
      assert.doesNotMatch(await first.box.reprise("status"), /Waiting/);
    } finally {
      await second.box.close();
    }
  });
}
