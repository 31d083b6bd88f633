import assert from "node:assert/strict";
import { test } from "node:test";
import { count, eventually } from "../support/sandbox.js";
import { HOSTS } from "./all.js";
import { assertEveryLine } from "./requests.js";
import { timesListed } from "./work.js";

for (const host of HOSTS) {
  const { title, make, settings, work, tool: call, underWay = "in_progress" } = host;
  test(`field report 18: ${title} has its pins, todos and files after a compaction, once`, async (t) => {
    const agent = make(t);
    await agent.configure(settings);
    await agent.box.reprise("pin", "Never push to main.");
    const [first] = await agent.say([work(agent)]);
    assert.equal(count(first.text, "Never push to main."), 1);

    await agent.box.reprise("pin", "--file", agent.box.write("PLAN.md", "Parser first."));
    const requests = await agent.say([
      agent.shell("TOKEN=hunter2 sh -c 'exit 3'"),
      agent.filler(),
      agent.full(),
    ]);
    assert.equal(count(requests[0].text, "Parser first."), 1);
    const { text } = requests.at(-1);
    assert.equal(requests.at(-2).kind, "summary");
    const todos = [
      "The todo list (1 completed",
      `[${underWay}] Test the parser`,
      "Test the parser",
    ];
    const expected = [
      "Never push to main.",
      "Parser first.",
      ...(host.lacksTodos ? [] : todos),
      "[failed] TOKEN=hunter2 sh -c 'exit 3'",
    ];
    for (const part of expected) assert.equal(count(text, part), 1, part);
    assert.equal(timesListed({ text }), 1);
  });

  test(`${title}: what the model loads and pins by tool belongs to its session`, async (t) => {
    const agent = make(t);
    const body = agent.box.skill("foreign", { root: "../.local/share/lectic/skills" });
    await agent.configure(settings);
    // A host does not wait for its MCP servers.
    const offersTools = ({ tools, text }) => /use_skill/.test(JSON.stringify(tools) + text);
    await eventually(async () => (await agent.say([agent.shell("true")])).some(offersTools));
    await agent.say([
      call("use_skill", { skill: "foreign" }),
      call("pin", { text: "My own plan." }),
    ]);
    const request = (await agent.say([agent.filler(), agent.filler(), agent.full()])).at(-1);
    assertEveryLine(request, body);
    assert.match(request.text, /<model-note name="my-own-plan">\n.*\n\nMy own plan\./);
    const { sessions } = await agent.box.client.call("session.list");
    assert.deepEqual(
      sessions.map(({ host }) => host),
      [agent.host],
    );
  });
}
