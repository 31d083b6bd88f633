import assert from "node:assert/strict";
import { test } from "node:test";
import { Codex } from "./driver.js";

test("Codex: doctor tells untrusted hooks from trusted ones, as Codex does", async (t) => {
  const agent = await new Codex(t).configure({ trust: false });
  const untrusted = await agent.box.run("reprise", ["doctor"]);
  assert.equal(untrusted.code, 1);
  assert.match(
    untrusted.stdout,
    /problem +codex +10 of Reprise's hooks are not trusted.*\n.*run \/hooks/,
  );
  await agent.trustHooks();
  await agent.box.reprise("connect", "codex");
  assert.ok((await agent.listHooks()).every(({ trustStatus }) => trustStatus === "trusted"));
  await agent.say();
  assert.match(await agent.box.reprise("doctor"), /ok +codex +last heard from/);
});
