// The order of Reprise's BeforeModel hook and the user's own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setUpHook } from "../../support/hooks.js";

const USERS = { hooks: [{ type: "command", command: "redact" }] };

async function connected(t) {
  const { box } = await setUpHook(t, "gemini-cli");
  const file = box.write("../.gemini/settings.json", "{}");
  await box.reprise("connect", "gemini-cli");
  const groups = () => JSON.parse(readFileSync(file, "utf8")).hooks.BeforeModel;
  const setGroups = (BeforeModel) => {
    const { hooks } = JSON.parse(readFileSync(file, "utf8"));
    box.write(file, JSON.stringify({ hooks: { ...hooks, BeforeModel } }));
  };
  const doctor = async () => (await box.run("reprise", ["doctor"])).stdout;
  return { box, groups, setGroups, doctor };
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
