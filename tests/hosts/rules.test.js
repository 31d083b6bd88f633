// Pins that hold a tool call, in each real host.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";

import { count, eventually } from "../support/sandbox.js";
import { HOSTS } from "./all.js";
import { compacted } from "./thread.js";
import { editedFile } from "./work.js";

const REMINDED = "Decide again with that in mind";
const REFUSED = "Such a call is always refused";

for (const host of HOSTS) {
  test(`${host.title}: a rule reminds once, and one that blocks always holds`, async (t) => {
    const agent = host.make(t);
    const { box } = agent;
    await agent.configure(host.settings);
    await box.reprise("pin", "Think of MARK_RULE.", "--before-command", "touch made*");
    await box.reprise("pin", "Leave the parser.", "--before-edit", "*.c", "--block", "--shared");
    const isMade = (name) => existsSync(`${box.project}/made-${name}`);
    const make = (name, before) => ({ ...agent.shell(`cd . && FOO=1 touch made-${name}`), before });
    const edit = () => host.work(agent).at(-1);

    let wasHeld;
    const steps = [
      make("first"),
      make("first", () => (wasHeld = !isMade("first"))),
      make("other"),
      edit(),
      edit(),
    ];
    const { text } = (await agent.say(steps, { prompt: "pin: Use MARK_PIN" })).at(-1);
    assert.deepEqual([wasHeld, isMade("first"), isMade("other")], [true, true, true]);
    assert.ok(!existsSync(editedFile(agent)));
    assert.deepEqual([count(text, REMINDED), count(text, REFUSED)], [1, 2]);
    await eventually(async () =>
      /use-mark-pin/.test(await box.reprise("pins", "--session", agent.sessionId)),
    );

    const shown = () => stripVTControlCharacters(agent.process.output);
    // Its screen leaves out a call that was held.
    if (host.name === "gemini-cli") await eventually(() => shown().includes("Reprise held a call"));
    for (const line of host.showsNoLines
      ? []
      : ["Reprise pinned use-mark-pin", "Reprise blocked a call"])
      await eventually(() => shown().includes(line), line);

    // A call that was held is no failure, no edit, and nothing that the user said.
    const { id } = JSON.parse(await box.reprise("show", "--json"));
    assert.doesNotMatch(await box.reprise("preview", id), /has held|touch made|parser\.c/);
    await agent.say([agent.filler()]);
    await compacted(agent);
    await agent.say([make("later")]);
    assert.ok(!isMade("later"));
    assert.match(await box.reprise("pins"), /think-of-mark +2 calls[^]*leave-the-parser +2 calls/);
    assert.doesNotMatch(await box.reprise("pins"), new RegExp(`Not enforced in ${host.title}`));
  });

  test(`${host.title}: a session's pins and rules reach its subagents`, async (t) => {
    const agent = host.make(t);
    const { box } = agent;
    await agent.configure(host.settings);
    await agent.say([agent.shell("true")], { prompt: "pin: Use MARK_PIN" });
    const { id } = JSON.parse(await box.reprise("show", "--json"));
    await box.reprise(
      "pin",
      "No files.",
      "--session",
      id,
      "--before-command",
      "touch *",
      "--block",
    );
    await box.reprise("pin", "Think first.", "--before-command", "mkdir *");
    const inner = [agent.shell("touch made"), agent.shell("mkdir made")];
    const requests = await agent.say([agent.shell("mkdir own"), agent.subagent(inner)]);
    assert.ok(!existsSync(`${box.project}/made`));
    const { text } = requests.findLast((it) => it.text.includes(REFUSED));
    assert.deepEqual(
      [count(text, REMINDED), count(text, "MARK_PIN"), count(text, "mkdir own")],
      [1, 1, 0],
    );
  });
}
