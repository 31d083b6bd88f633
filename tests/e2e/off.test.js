// `REPRISE=off` and the setting `off.folders`.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Sandbox } from "../support/sandbox.js";

async function prompt(box, { cwd = box.project, env } = {}) {
  const event = { session_id: cwd, cwd, hook_event_name: "UserPromptSubmit", prompt: "Hello" };
  const run = await box.run("reprise-hook", ["claude-code"], { input: JSON.stringify(event), env });
  assert.deepEqual([run.code, run.stderr], [0, ""]);
  return run.stdout;
}

async function mcpTools(box, options) {
  const input = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';
  return JSON.parse((await box.run("reprise", ["mcp"], { input, ...options })).stdout).result.tools;
}

test("with REPRISE=off nothing is injected, stored or started", async (t) => {
  const box = new Sandbox(t);
  box.skill("lint");
  for (const REPRISE of ["off", "OFF"]) {
    assert.equal(await prompt(box, { env: { REPRISE } }), "");
    assert.deepEqual(await mcpTools(box, { env: { REPRISE } }), []);
  }
  assert.ok(!existsSync(box.state));
  const { stdout } = await box.run("reprise", ["doctor"], { env: { REPRISE: "off" } });
  assert.match(stdout, /note +off +REPRISE=off is set/);
  assert.match(await prompt(box, { env: { REPRISE: "on" } }), /lint/);
});

test("off.folders holds below each folder and through links, but not beside it", async (t) => {
  const box = new Sandbox(t);
  const at = (path) => join(box.home, path);
  for (const folder of ["secret/inner", "secrets", "real"])
    mkdirSync(at(folder), { recursive: true });
  symlinkSync(at("secret/inner"), at("shortcut"));
  symlinkSync(at("real"), at("link"));
  await box.reprise("pin", "--global", "Use tabs.");
  box.settings('[off]\nfolders = ["~/secret/", "~/link"]\n');

  for (const cwd of ["secret", "secret/inner", "shortcut", "real", "link"].map(at)) {
    assert.equal(await prompt(box, { cwd }), "", cwd);
    assert.deepEqual(await mcpTools(box, { cwd }), []);
    assert.match((await box.run("reprise", ["doctor"], { cwd })).stdout, /off\.folders has this/);
    await assert.rejects(box.session("s1", { directory: cwd })("session.message"), {
      code: -32007,
    });
  }
  // The model has gone elsewhere, but the session has begun there.
  assert.equal(await prompt(box, { env: { CLAUDE_PROJECT_DIR: at("secret") } }), "");
  assert.equal((await box.client.call("daemon.info")).sessions, 0);
  assert.match(await prompt(box, { cwd: at("secrets") }), /Use tabs/);
  assert.doesNotMatch(await box.reprise("doctor"), /off\.folders/);
});

test("a spooled fact from such a folder is dropped", async (t) => {
  const box = new Sandbox(t);
  box.settings('[hosts.test.off]\nfolders = ["~/project"]\n');
  await box
    .newClient({ autostart: false })
    .report("session.message", { session: box.session().ref });
  assert.equal(box.spooled().length, 1);
  const { sessions, problems } = await box.client.call("daemon.info");
  assert.deepEqual([sessions, problems, box.spooled()], [0, [], []]);
  await box.session("s1", { host: "other" })("session.message");
});
