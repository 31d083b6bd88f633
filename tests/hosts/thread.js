// The tests of the thread of the work that each real host goes through.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count, eventually } from "../support/sandbox.js";
import { wordsIn } from "../support/words.js";
import { HOSTS } from "./all.js";
import { MARKERS, timesHeld, workingDay } from "./day.js";
import { afterSummaries } from "./requests.js";

export async function compacted(agent, prompt = "Go on") {
  return afterSummaries(await agent.say([agent.filler(), agent.full()], { prompt }))[0];
}

export function testThread(name) {
  const host = HOSTS.find((it) => it.name === name);
  const { title } = host;

  test(`${title}: each marker of a working day is there after three compactions`, async (t) => {
    const { agent, requests, unstaged } = await workingDay(host, true, t);
    const staged = Object.keys(MARKERS).filter((it) => !unstaged.includes(it));
    assert.deepEqual(
      staged.filter((it) => timesHeld(requests, it) !== 3),
      [],
    );
    for (const [at, request] of requests.entries()) {
      for (const once of ["MARK_OPENING", "MARK_CORRECTION", "MARK_FAILURE", "MARK_CONCLUSION"])
        assert.equal(count(request.text, once), 1, once);
      assert.equal(count(request.text, "Do the side task."), 0);
      assert.deepEqual(request.text.match(/(?<=^- )\[(failed|passed)\] \S+( \w+\.sh)?/gm), [
        "[failed] sh check.sh",
        "[passed] ./lint.sh",
      ]);
      assert.doesNotMatch(request.text, /MARK_MENDED|MARK_SLIP/);
      assert.match(request.text, /The tool .*recall.* searches all/);
      for (const words of wordsIn(request))
        assert.equal(words.startsWith("current"), words.endsWith(`MARK_LATEST ${at + 1}`), words);
    }

    const recall = (args) => host.tool("recall", args);
    const found = (await agent.say([recall({ query: "MARK_FAILURE error" })])).at(-1);
    assert.match(
      found.text,
      /turn 5, [\d: -]+, a tool's result \(place [^]*\| .*error: MARK_FAILURE/,
    );
    const { excerpts } = JSON.parse(await agent.box.reprise("recall", "MARK_OPENING", "--json"));
    assert.deepEqual(
      excerpts.map(({ turn, speaker, text }) => [turn, speaker, text]),
      [[1, "user", "Build the parser for MARK_OPENING"]],
    );
  });

  const skip = host.lacksRewind && "its driver cannot undo a turn";
  test(
    `${title}: an undone turn does not come back, and a credential is masked`,
    { skip },
    async (t) => {
      const agent = host.make(t);
      await agent.configure(host.settings);
      await agent.say([], { prompt: "Deploy with API_KEY=hunter2secret today" });
      await agent.say([], { prompt: "pin: Keep to UNDONE_RULE" });
      await agent.rewind();
      await agent.say([], { prompt: "Try UNDONE_WAY" });
      await agent.rewind();
      await agent.say([agent.filler()], { prompt: "Try the other way" });
      assert.doesNotMatch((await compacted(agent)).text, /UNDONE/);
      assert.match(await agent.box.reprise("recall", "UNDONE"), /Nothing matches/);
      assert.match(await agent.box.reprise("recall", "deploy today"), /API_KEY=\*\*\* today/);
      const words = async () => wordsIn({ text: await agent.box.reprise("continue", "--print") });
      // A host may give its answer before it tells that the turn has ended.
      await eventually(async () => (await words()).at(-1).startsWith("answered"));
      assert.deepEqual(await words(), [
        "answered: Deploy with API_KEY=*** today",
        "answered: Try the other way",
        "answered: Go on",
      ]);
      assert.doesNotMatch(agent.box.storedBytes(), /hunter2/);
    },
  );
}
