import assert from "node:assert/strict";
import { test } from "node:test";

import { wordsIn } from "../../support/words.js";
import { afterSummaries } from "../requests.js";
import { FAILING_CHECK } from "../work.js";
import { echo, FOLDER, setUp } from "./driver.js";

const skip = !FOLDER && "lectic is not on PATH";
const FAILING = { tool: "sh", args: { argv: ["check.sh"] } };

for (const piped of [false, true]) {
  test(
    `the thread comes back in a ${piped ? "piped conversation" : "file"}`,
    { skip },
    async (t) => {
      const { box, say } = await setUp(t, piped);
      box.write("check.sh", FAILING_CHECK);
      await say("Build it <!-- a note to self -->", [FAILING, ...Array(7).fill(echo())]);
      await say("pin: Use tabs.");
      for (const round of [1, 2]) {
        const requests = await say(`Round ${round}`, [echo(250_000)]);
        const [request] = afterSummaries(requests);
        assert.match(requests.find(({ kind }) => kind === "summary").text, /Reprise will restore/);
        assert.deepEqual(
          [wordsIn(request)[0], wordsIn(request).at(-1)],
          ["answered: Build it", `current: Round ${round}`],
        );
        assert.match(
          request.text,
          /Use tabs\.[^]*\[failed\] sh check\.sh \(exit 3\)\n {2}\| error: MARK_FAILURE/,
        );
      }
      const found = await box.reprise("recall", piped ? "build" : "MARK_FAILURE");
      assert.match(found, piped ? /turn 1, .*the user/ : /turn 1, a tool's result/);
      assert.match(await box.reprise("recall", "note to self"), /Nothing matches/);
    },
  );
}

test("a new conversation goes on with another's work", { skip }, async (t) => {
  const { box, say } = await setUp(t, false);
  await box.session()("session.message", { words: "Begun elsewhere" });
  await box.reprise("continue");
  assert.deepEqual(wordsIn((await say("Go on"))[0]), ["unfinished: Begun elsewhere"]);
  assert.equal(
    wordsIn((await say("More", [echo(250_000)])).at(-1))[0],
    "unfinished: Begun elsewhere",
  );
});
