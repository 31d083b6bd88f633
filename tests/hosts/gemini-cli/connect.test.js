// The order of Reprise's BeforeModel hook and the user's own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setUpHook } from "../../support/hooks.js";

const USERS = { hooks: [{ type: "command", command: "redact" }] };

async function connected(t) {
  const { box, hook } = await setUpHook(t, "gemini-cli");
  const file = box.write("../.gemini/settings.json", "{}");
  await box.reprise("connect", "gemini-cli");
  const groups = () => JSON.parse(readFileSync(file, "utf8")).hooks.BeforeModel;
  const setGroups = (BeforeModel) => {
    const { hooks } = JSON.parse(readFileSync(file, "utf8"));
    box.write(file, JSON.stringify({ hooks: { ...hooks, BeforeModel } }));
  };
  const doctor = async () => (await box.run("reprise", ["doctor"])).stdout;
  return { box, hook, groups, setGroups, doctor };
}

test("a hook that runs after Reprise's is reported, and connect moves Reprise's last", async (t) => {
  const { box, groups, setGroups, doctor } = await connected(t);
  const [own] = groups();
  setGroups([own, USERS]);
  assert.match(await doctor(), /a BeforeModel hook runs after Reprise's/);
  await box.reprise("connect", "gemini-cli");
  assert.deepEqual(groups(), [USERS, own]);
  assert.doesNotMatch(await doctor(), /BeforeModel/);
});

test("the hook of 0.1.0, which races the user's, leaves the request alone until connect", async (t) => {
  const { box, hook, groups, setGroups, doctor } = await connected(t);
  await box.reprise("pin", "Use tabs.");
  await hook("BeforeAgent", { prompt: "Go." });
  const request = () => hook("BeforeModel", { llm_request: { messages: [{ content: "Go." }] } });
  const released = { hooks: groups()[0].hooks };
  setGroups([released]);
  assert.match(await request(), /Use tabs\./);

  setGroups([USERS, released]);
  assert.equal(await request(), "");
  assert.match(await doctor(), /runs at the same time as Reprise's/);
  await box.reprise("connect", "gemini-cli");
  assert.match(await request(), /Use tabs\./);
});
