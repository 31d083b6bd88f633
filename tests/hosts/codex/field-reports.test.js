import assert from "node:assert/strict";
import { test } from "node:test";
import { testFieldReports } from "../matrix/field-reports.js";
import { testPinReports } from "../matrix/pin-reports.js";
import { offered } from "../requests.js";
import host from "./host.js";
import ways from "./ways.js";

testFieldReports(host, ways);
testPinReports(host);

test("field report 36: Codex is not offered a skill that is explicit-only", async (t) => {
  const agent = host.make(t);
  const { box } = agent;
  const names = ["foreign", "foreign-explicit", "own-explicit"];
  box.skill("foreign", { root: ".claude/skills" });
  for (const [name, root] of [
    ["foreign-explicit", ".claude/skills"],
    ["own-explicit", ".agents/skills"],
  ]) {
    box.skill(name, { root });
    box.write(
      `${root}/${name}/agents/openai.yaml`,
      "policy:\n  allow_implicit_invocation: false\n",
    );
  }
  await agent.configure();
  assert.deepEqual(offered((await agent.say())[0], names), ["foreign"]);
});
