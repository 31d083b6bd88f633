// In the real hosts, Reprise keeps no more than the host does.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { count, eventually } from "../support/sandbox.js";
import { HOSTS } from "./all.js";
import { compacted } from "./thread.js";

const PIN = "Never push to main.";

/** Each makes a driver start its host so that it saves nothing. */
const UNSAVED = {
  "claude-code": (agent) => agent.flags.push("--no-session-persistence"),
  codex(agent) {
    const call = agent.call.bind(agent);
    agent.call = (method, params) =>
      call(method, method === "thread/start" ? { ...params, ephemeral: true } : params);
  },
  pi: (agent) => agent.args.push("--no-session"),
};

for (const { name, title, make, settings } of HOSTS) {
  describe(title, () => {
    if (UNSAVED[name]) {
      test(`field report 88: ${title}: an unsaved run is served, and leaves no text`, async (t) => {
        const agent = make(t);
        UNSAVED[name](agent);
        await agent.configure(settings);
        await agent.box.reprise("pin", PIN);
        await agent.say([agent.shell("ls globex")], { prompt: "Work for Globex" });
        const { text } = await compacted(agent);
        assert.equal(count(text, PIN), 1);
        assert.match(text, /Work for Globex/);
        assert.doesNotMatch(agent.box.storedBytes(), /globex/i);
      });
    }

    test(`field report 90: ${title}: what was forgotten or said while off stays out`, async (t) => {
      const agent = make(t);
      const { box } = agent;
      await agent.configure(settings);
      await agent.say([agent.shell("ls globex")], { prompt: "Work for Globex" });
      await box.reprise("forget", JSON.parse(await box.reprise("--json")).sessions[0].id);
      await agent.say([], { prompt: "Mend the parser" });

      box.env.REPRISE = "off";
      await agent.restart();
      await agent.say([agent.shell("ls initech")], { prompt: "Work for Initech" });
      delete box.env.REPRISE;
      await agent.restart();
      await agent.say([], { prompt: "Now the docs" });

      await eventually(async () => /Now the docs/.test(await box.reprise("preview")));
      assert.match(await box.reprise("preview"), /Mend the parser/);
      assert.doesNotMatch(box.storedBytes(), /globex|initech/i);
    });
  });
}

test("field report 89: Gemini CLI: a session that it deletes is erased", async (t) => {
  const agent = HOSTS.find(({ name }) => name === "gemini-cli").make(t);
  const { box } = agent;
  await agent.configure();
  await agent.say([], { prompt: "Work for Globex" });
  await agent.restart();
  assert.match(box.storedBytes(), /Globex/);
  const deletion = await box.run("node", [box.env.GEMINI_PROGRAM, "--delete-session", "1"]);
  assert.equal(deletion.code, 0, deletion.stderr);
  await eventually(async () => (await box.reprise("status"), !/Globex/.test(box.storedBytes())));
});
