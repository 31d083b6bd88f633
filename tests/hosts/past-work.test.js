// The work that a real host did before it was connected, and its runs that nobody attends.
import assert from "node:assert/strict";
import { test } from "node:test";

import { count, PATIENCE } from "../support/sandbox.js";
import { wordsIn } from "../support/words.js";
import { HOSTS } from "./all.js";
import { compacted } from "./thread.js";
import { failingCheck } from "./work.js";

for (const host of HOSTS) {
  test(`${host.title}: work from before connecting is found, and goes to whom it is meant`, async (t) => {
    const agent = host.make(t);
    const { box, model } = agent;
    await agent.configure({ ...host.settings, connect: false });
    await agent.say([failingCheck(agent), { text: "Done. It is MARK_CAUSE." }], {
      prompt: "Why MARK_OPENING",
    });
    await agent.restart();
    assert.match(
      await box.reprise("recall", "--project", "MARK_CAUSE"),
      new RegExp(`the model .* in the ${host.title} session "Why MARK_OPENING"`),
    );
    await box.reprise("connect", host.name, "--allow-recall");
    await agent.trustHooks?.();

    const run = async (launcher, script = []) => {
      const from = model.requests.length;
      model.script = script;
      const [program, ...args] = [...launcher, ...host.headless(agent, "Write a commit message")];
      // This is a whole run, and on a busy machine Kilo takes half a minute to start.
      const { code, stderr } = await box.run(program, args, { timeout: 4 * PATIENCE });
      assert.equal(code, 0, stderr);
      return model.requests.slice(from).filter(({ kind }) => kind === "turn");
    };
    assert.match(await box.reprise("continue"), /session "Why MARK_OPENING"/);
    const search = host.tool("recall", { query: "MARK_FAILURE", project: true });
    const [first, last] = await run([], [search]);
    assert.doesNotMatch(first.text, /MARK_/);
    assert.match(last.text, /session "Why MARK_OPENING"[^]*error: MARK_FAILURE/);
    assert.match(await box.reprise("status"), /Waiting/);

    const { sessions } = JSON.parse(await box.reprise("sessions", "--json"));
    const { id } = sessions.find(({ title }) => title === "Why MARK_OPENING");
    const [opening] = await run(["reprise", "continue", id, "--"]);
    assert.deepEqual(wordsIn(opening), ["answered: Why MARK_OPENING"]);
    assert.match(opening.text, /<earlier-agent-said>\n[^<]*It is MARK_CAUSE\.\n[^]*MARK_FAILURE/);
    assert.doesNotMatch(await box.reprise("status"), /Waiting/);
  });

  test(`${host.title}: a session that continue has read can go on in its own host`, async (t) => {
    const agent = host.make(t);
    await agent.configure({ ...host.settings, connect: false });
    await agent.say([], { prompt: "Begin MARK_OPENING" });
    await agent.box.reprise("continue", "--print");
    await agent.say([], { prompt: "Then MARK_SECOND" });
    assert.deepEqual(
      wordsIn({ text: await agent.box.reprise("continue", "--print") }).map(
        (it) => it.split(": ")[1],
      ),
      ["Begin MARK_OPENING", "Then MARK_SECOND"],
    );
    await agent.box.reprise("connect", host.name);
    await agent.trustHooks?.();
    await agent.restart();
    await agent.say([agent.filler()]);
    const { text } = await compacted(agent);
    assert.deepEqual([count(text, "MARK_OPENING"), count(text, "MARK_SECOND")], [1, 1]);
  });
}
