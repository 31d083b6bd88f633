import assert from "node:assert/strict";
import { test } from "node:test";

import { wordsIn } from "../../support/words.js";
import { compacted, testThread } from "../thread.js";
import { writeBlockingHooks } from "../user-hooks.js";
import { GeminiCli } from "./driver.js";
import { SECRET, writeRedactingHook } from "./user-hook.js";

testThread("gemini-cli");

test("what the user's hooks block, add or redact never comes back", async (t) => {
  const agent = new GeminiCli(t);
  const { box } = agent;
  const hooks = writeBlockingHooks(box, "BeforeAgent", "AfterAgent");
  await agent.configure({ hooks: { ...hooks, BeforeModel: [writeRedactingHook(box)] } });
  await agent.command("BLOCKED at first", /Refused/);
  await agent.say([agent.filler()], { prompt: `Our client is ${SECRET}` });
  await agent.say([agent.filler()], { prompt: "Look around" });
  assert.equal(wordsIn(await compacted(agent))[0], "answered: Our client is REDACTED");
  assert.deepEqual(wordsIn({ text: await box.reprise("continue", "--print") }), [
    "answered: Our client is REDACTED",
    "answered: Look around",
    "answered: Go on",
  ]);
  assert.match(await box.reprise("recall", "client"), /Our client is REDACTED/);
  assert.match(await box.reprise("recall", SECRET), /Nothing matches/);
  assert.doesNotMatch(box.storedBytes(), new RegExp(`BLOCKED|${SECRET}`));
});

test("without a terminal too, a hook's turn is not the user's", async (t) => {
  const agent = new GeminiCli(t);
  await agent.configure({ hooks: writeBlockingHooks(agent.box, "BeforeAgent", "AfterAgent") });
  agent.model.script = [{ tool: "list_directory", args: { dir_path: "." } }];
  assert.match((await agent.once("Look around")).at(-1).text, /A hook says/);
  const text = await agent.box.reprise("continue", "--print");
  assert.deepEqual(
    wordsIn({ text }).map((it) => it.split(": ")[1]),
    ["Look around"],
  );
});
