// The tests, for each real host, of what the user can see of Reprise and switch.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { BIN } from "../support/sandbox.js";
import { HOSTS } from "./all.js";
import { compacted } from "./thread.js";

/** `totalsOf(agent)` has the host's own `[input, cached, output]` tokens for its session. */
export function testVisible(name, totalsOf) {
  const host = HOSTS.find((it) => it.name === name);

  test(`${host.title}: a command in its shell means its own session`, async (t) => {
    const agent = host.make(t);
    await agent.configure(host.settings);
    const session = { host: "other", id: "newer", directory: agent.box.project };
    const script = agent.box.write(
      "../ask.sh",
      `${BIN}/reprise call session.message '${JSON.stringify({ session })}' >/dev/null\n` +
        `echo "chosen: $(${BIN}/reprise show | head -1)"\n`,
    );
    const requests = await agent.say([agent.shell(`sh ${script}`)]);
    assert.ok(requests.at(-1).text.includes(`chosen: ${agent.sessionId}`));
  });

  test(`${host.title}: with REPRISE=off nothing is added, and only that is noted`, async (t) => {
    const agent = host.make(t);
    agent.box.env.REPRISE = "off";
    agent.box.skill("lint", { root: agent.skillRoot });
    await agent.configure(host.settings);
    await agent.say([agent.loadSkill("lint"), agent.filler()], { prompt: "pin: Use tabs." });
    const request = await compacted(agent);
    assert.doesNotMatch(JSON.stringify(request), /<user-words|<pin[ >]|get_available_skills/);
    assert.ok(!existsSync(agent.box.paths.lock));
    for (const name of agent.box.spooled()) {
      const { method, params } = JSON.parse(
        readFileSync(join(agent.box.paths.spool, name), "utf8"),
      );
      assert.equal(method, "session.off");
      assert.deepEqual(Object.keys(params.session), ["host", "id"]);
    }
    assert.doesNotMatch(agent.box.storedBytes(), /Use tabs|lint/);
  });

  test(`${host.title}: reprise usage has the host's own totals`, async (t) => {
    const agent = host.make(t);
    await agent.configure(host.settings);
    await agent.say([agent.shell("echo one", 20_000), agent.shell("echo two", 30_000)]);
    await agent.say([agent.shell("echo three", 40_000)]);
    const own = await totalsOf(agent);
    await agent.restart();
    const { total, models } = JSON.parse(await agent.box.reprise("usage", "--json"));
    assert.ok(own[0] >= 90_000, `${own}`);
    assert.deepEqual([total.input_tokens, total.cached_tokens, total.output_tokens], own);
    assert.notEqual(models[0].model, "unknown");
  });
}

/** The lines of JSON that a host has printed. */
export const printedBy = (agent) =>
  agent.process.output
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
