import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { wordsIn } from "../../support/words.js";
import { compacted, testThread } from "../thread.js";
import { OpenCodeSession } from "./session.js";

testThread("opencode");

const REDACTOR = `export const Redactor = async () => ({
  async "experimental.chat.messages.transform"(_, { messages }) {
    for (const part of messages.flatMap(({ parts }) => parts))
      if (part.type === "text") part.text = part.text.replaceAll("Globex", "REDACTED");
  },
});`;

for (const file of ["a.js", "z.js"]) {
  test(`what the user's plugin ${file} redacts never comes back`, async (t) => {
    const agent = new OpenCodeSession(t);
    const { box } = agent;
    box.skill("release", { root: agent.skillRoot });
    box.write(join(agent.configFolder, "plugins", file), REDACTOR);
    await agent.configure();
    await agent.say([], { prompt: "Our client is Globex" });
    await agent.invoke("release", "v2");
    assert.deepEqual(wordsIn(await compacted(agent)), [
      "answered: Our client is REDACTED",
      "answered: /release v2",
      "current: Go on",
    ]);
    assert.match(
      agent.model.requests.findLast(({ kind }) => kind === "summary").text,
      /Reprise will restore/,
    );
    assert.match(await box.reprise("recall", "client"), /Our client is REDACTED/);
    assert.doesNotMatch(box.storedBytes(), /Globex/);
  });
}
