// The real Copilot CLI running Claude Code's hooks, and the real Claude Code in Copilot's shell.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BIN, count, Sandbox } from "../../support/sandbox.js";
import { ClaudeCode } from "../claude-code/driver.js";
import { assertOnce } from "../matrix/pin-reports.js";
import { compacted } from "../thread.js";
import { Copilot } from "./driver.js";

const PIN = "Never push to main.";

const hostsKnown = async ({ client }) =>
  (await client.call("session.list")).sessions.map(({ host }) => host).sort();

/** Gives the project Reprise's hooks for Claude Code, and returns what reads their inputs. */
async function hookProject(box) {
  await box.reprise("connect", "claude-code");
  const [hook, log] = [join(BIN, "reprise-hook"), box.write(join(box.root, "inputs"), "")];
  const script = `#!/bin/sh\ntee -a '${log}' | '${hook}' "$@"\n`;
  const logging = box.write(join(box.root, "logging/reprise-hook"), script, 0o755);
  const settings = readFileSync(join(box.home, ".claude/settings.json"), "utf8");
  box.write(".claude/settings.json", settings.replaceAll(hook, logging));
  return () => readFileSync(log, "utf8");
}

for (const connect of [false, true]) {
  const state = connect ? "connected" : "not connected";
  test(`a project's hooks for Claude Code do nothing in a Copilot that is ${state}`, async (t) => {
    const agent = await new Copilot(t).configure({ connect });
    const { box } = agent;
    await box.reprise("pin", PIN);
    const inputs = await hookProject(box);
    const ran = (await agent.say([agent.shell("printf 'it %s' ran")])).at(-1);
    assertOnce(ran, "it ran");
    for (const { text } of [ran, await compacted(agent)])
      assert.equal(count(text, PIN), connect ? 1 : 0);
    await agent.restart();
    for (const event of ["SessionStart", "UserPromptSubmit", "PreCompact", "Stop"])
      assert.ok(inputs().includes(`"hook_event_name":"${event}"`), event);
    assert.deepEqual(await hostsKnown(box), connect ? ["copilot"] : []);
  });
}

test("Claude Code is served in Copilot's shell", async (t) => {
  const agent = await new Copilot(t).configure();
  const { box } = agent;
  await box.reprise("pin", PIN);
  const inner = Sandbox.within(box, () => new ClaudeCode());
  try {
    await inner.configure();
    const own = Object.entries(inner.box.env).filter(([name]) => !(name in box.env));
    const variables = own.map(([name, value]) => `${name}='${value}'`).join(" ");
    const command = `echo "mark=$COPILOT_CLI"; ${variables} '${inner.program}' -p Hello </dev/null`;
    assertOnce((await agent.say([agent.shell(command)])).at(-1), "mark=1", PIN);
    const request = inner.model.requests.find(({ kind }) => kind === "turn");
    assertOnce(request, PIN);
    assert.deepEqual(await hostsKnown(box), ["claude-code", "copilot"]);
  } finally {
    await inner.box.close();
  }
});
