// Rules in scripts, which make many calls at once, and in subagents that inherit a context.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";

import { count } from "../../support/sandbox.js";
import { callOf, Codex } from "./driver.js";

test("no call of a script passes a reminder that the model has not seen", async (t) => {
  const agent = await new Codex(t).configure();
  await agent.box.reprise("pin", "Think first.", "--before-command", "touch *");
  const tries = (name) =>
    `try { await ${callOf("exec_command", { cmd: `touch ${name}` })}; } catch (e) { text(String(e)); }`;
  await agent.say([agent.script(tries("a") + tries("b")), agent.script(tries("c"))]);
  assert.deepEqual(
    ["a", "b", "c"].filter((name) => existsSync(`${agent.box.project}/${name}`)),
    ["c"],
  );
});

test("a subagent that inherits the pins does not get them again", async (t) => {
  const agent = await new Codex(t).configure();
  await agent.box.reprise("pin", "Use MARK_PIN");
  const [spawn, wait] = agent.subagent([agent.shell("true")]);
  const requests = await agent.say([
    { ...spawn, args: { ...spawn.args, fork_turns: "all" } },
    wait,
  ]);
  assert.deepEqual(
    requests.map(({ text }) => count(text, "MARK_PIN")),
    [1, 1, 1, 1, 1],
  );
});
